"""Builds that are already on this machine."""

from pathlib import Path

from reproducers.builds.listings import digest
from reproducers.builds.model import TOOL_FOLDERS, Build, Package
from reproducers.builds.mounts import files_for
from reproducers.model import InputError
from rules.toolchains import TOOLS


def local_package(folder: Path) -> Package:
    """An installed package. Its id changes when it is updated, so that its old runs are not reused."""
    state = [(path.name, (status := path.stat()).st_size, status.st_mtime_ns) for path in _files_in(folder)]
    return Package(f"local-{digest(folder, state)}", folder)


def built_package(folder: Path) -> Package:
    """A folder that is rebuilt in place. Its id changes with every file that a run can load, wherever
    that lies, and even if a copy keeps the size and the modification time."""
    loaded = files_for(folder, list(TOOLS)).values()
    inside = [file for path in loaded if path.is_dir() for file in path.rglob("*") if file.is_file()]
    files = sorted({*_files_in(folder), *loaded, *inside})
    state = [(path, (status := path.stat()).st_size, status.st_ino, status.st_ctime_ns) for path in files]
    return Package(f"local-{digest(folder, state)}", folder)


def tools_root(folder: Path) -> Path:
    """The folder whose layout is a build's, given that folder, its `bin` or a virtual environment."""
    wheels = (path for path in folder.glob("lib/python*/site-packages") if (path / TOOL_FOLDERS[0]).is_dir())
    is_inner = folder.name in TOOL_FOLDERS and any((folder / tool).is_file() for tool in TOOLS)
    return folder.parent if is_inner else next(wheels, folder)


def has_tool(folder: Path, tool: str) -> bool:
    return any((folder / place / tool).is_file() for place in TOOL_FOLDERS)


def registered_build(toolchain: str, version: str, folder: Path, commit: str = "") -> Build:
    """`version` is the release whose syntax it takes."""
    if not any((folder / name).is_dir() for name in TOOL_FOLDERS):
        raise InputError(f"The local build {folder} has no `bin` or `tools` folder.")
    package = built_package(folder)
    name = f"{version}+{folder.name}"
    return Build(toolchain, name, version, None, package, package, commit, is_release=False, is_local=True)


def _files_in(folder: Path) -> list[Path]:
    files = sorted(path for name in (*TOOL_FOLDERS, "lib") for path in (folder / name).glob("*"))
    return [path for path in files if path.suffix != ".a" and path.is_file()]
