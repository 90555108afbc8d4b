"""Builds that are already on this machine."""

from pathlib import Path

from reproducers.builds.listings import digest
from reproducers.builds.model import TOOL_FOLDERS, Build, Package
from reproducers.model import InputError


def local_package(folder: Path) -> Package:
    """Its id changes when it is rebuilt, so that stored runs of the old one are not reused."""
    files = sorted(path for name in (*TOOL_FOLDERS, "lib") for path in (folder / name).glob("*"))
    statuses = [(path.name, path.stat()) for path in files if path.suffix != ".a" and path.is_file()]
    state = [(name, status.st_size, status.st_mtime_ns) for name, status in statuses]
    return Package(f"local-{digest(folder, state)}", folder)


def registered_build(toolchain: str, version: str, folder: Path, commit: str = "") -> Build:
    """`version` is the release whose syntax it takes."""
    if not any((folder / name).is_dir() for name in TOOL_FOLDERS):
        raise InputError(f"The local build {folder} has no `bin` or `tools` folder.")
    package = local_package(folder)
    name = f"{version}+{folder.name}"
    return Build(toolchain, name, version, None, package, package, commit, is_release=False, is_local=True)
