"""The few files of the host that every sandbox shows: a shell, prlimit, and the C and C++ libraries."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from reproducers.model import InfrastructureError
from reproducers.sandbox.job import Access

C_LIBRARY = "libc.so.6"
# What manylinux wheels and conda packages may expect of a host.
BASE_LIBRARIES = (
    *(C_LIBRARY, "libm.so.6", "libdl.so.2", "librt.so.1", "libpthread.so.0", "libutil.so.1"),
    *("libresolv.so.2", "libgcc_s.so.1", "libstdc++.so.6", "libatomic.so.1", "libz.so.1"),
)
_NEEDED = re.compile(r"^\t(\S+)(?: => (/.*))? \(0x", re.MULTILINE)


def libraries(files: Iterable[Path], folder: str = "") -> dict[str, Path]:
    """The shared libraries that trusted files load, by their paths in the sandbox.

    The system's keep their paths, since IREE starts its linker with no environment. Others go into `folder`.
    """
    listed = subprocess.run(["ldd", *files], capture_output=True, text=True, check=False).stdout
    needed = {name: Path(path or name) for name, path in _NEEDED.findall(listed) if path or "/" in name}
    usual = needed[C_LIBRARY].parent if C_LIBRARY in needed else None
    return {
        name if "/" in name else str(path) if path.parent == usual or not folder else f"{folder}/{name}": path
        for name, path in needed.items()
    }


def programs(*names: str) -> Access:
    """These programs of the host in `/bin`, with their libraries."""
    found = {name: shutil.which(name) for name in names}
    if missing := [name for name, path in found.items() if not path]:
        raise InfrastructureError(f"The sandbox needs the program {missing[0]}, which is not installed.")
    files = {f"/bin/{name}": Path(path or "") for name, path in found.items()}
    return Access(files | libraries(files.values()))


@cache
def base() -> Access:
    """IREE starts its linker through the shell."""
    shown = programs("sh", "prlimit").paths
    folder = next(path.parent for path in shown.values() if path.name == C_LIBRARY)
    present = {str(folder / name): folder / name for name in BASE_LIBRARIES if (folder / name).exists()}
    return Access({**shown, **present}, environment={"PATH": "/bin"})


def library_folder() -> Path:
    """Where the host keeps its libraries."""
    return next(path.parent for path in base().paths.values() if path.name == C_LIBRARY)
