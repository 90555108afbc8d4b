"""Builds that are already on this machine."""

from collections.abc import Iterable
from pathlib import Path

from reproducers.builds.listings import digest
from reproducers.builds.model import Package


def local_package(folder: Path, tool_folders: Iterable[str]) -> Package:
    """Its id changes when it is rebuilt, so that stored runs of the old one are not reused."""
    files = sorted(path for name in (*tool_folders, "lib") for path in (folder / name).glob("*"))
    statuses = [(path.name, path.stat()) for path in files if path.suffix != ".a" and path.is_file()]
    state = [(name, status.st_size, status.st_mtime_ns) for name, status in statuses]
    return Package(f"local-{digest(folder, state)}", folder)
