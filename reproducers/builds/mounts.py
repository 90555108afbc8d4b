"""What the sandbox shows of a build."""

from functools import lru_cache
from pathlib import Path

from reproducers.builds.model import TOOL_FOLDERS, Package
from reproducers.sandbox import system
from reproducers.sandbox.job import Access
from rules.toolchains import TOOLCHAINS, TOOLS, ToolRole

BUILD_FOLDER = "/opt/build"
JIT_FOLDER = "/opt/jit"  # The libraries for `--shared-libs`, under their names without a version.

_HELPERS = {helper for toolchain in TOOLCHAINS.values() for helper in toolchain.helpers}
_ENVIRONMENT = {
    "PATH": ":".join(f"{BUILD_FOLDER}/{name}" for name in TOOL_FOLDERS),
    "LD_LIBRARY_PATH": f"{BUILD_FOLDER}/lib",
    "PYTHONPATH": BUILD_FOLDER,
}


@lru_cache(maxsize=512)
def access_to(package: Package, folder: Path, tool: str) -> Access:
    """A downloaded package shows whole. A folder of this machine may hold anything, and may be `/usr`
    itself, so only the tool, its helpers and their libraries show."""
    is_jit = TOOLS.get(tool) is ToolRole.JIT
    found = sorted(folder.glob("lib/libmlir_*.so*")) if is_jit else []
    jit = {f"{JIT_FOLDER}/{path.name.partition('.')[0]}.so": path for path in found if path.exists()}
    if not isinstance(package.source, Path):
        return Access({BUILD_FOLDER: folder, **jit}, environment=_ENVIRONMENT)
    names = (f"{place}/{name}" for place in TOOL_FOLDERS for name in (tool, *sorted(_HELPERS)))
    files = {f"{BUILD_FOLDER}/{name}": folder / name for name in names if (folder / name).exists()} | jit
    loaded = system.libraries(filter(Path.is_file, files.values()), f"{BUILD_FOLDER}/lib")
    return Access(files | loaded, environment=_ENVIRONMENT)
