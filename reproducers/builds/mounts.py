"""What the sandbox shows of a build."""

import itertools
from collections.abc import Mapping, Sequence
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
    return Access(files_for(folder, [tool], jit), environment=_ENVIRONMENT)


def files_for(folder: Path, tools: Sequence[str], more: Mapping[str, Path] = {}) -> dict[str, Path]:
    """The tools of a folder on this machine, their helpers and their libraries, by path in the sandbox.

    A tool may be a link into another build, where its helpers and libraries then are.
    """
    places = [(place, folder / place / tool) for place in TOOL_FOLDERS for tool in tools]
    found = [(place, path) for place, path in places if path.is_file()]
    files = {f"{BUILD_FOLDER}/{place}/{path.name}": path.resolve() for place, path in found}
    homes = [(place, path.resolve().parent) for place, path in found]
    homes += [(place, folder / place) for place in (*TOOL_FOLDERS, "lib")]
    for (place, home), name in itertools.product(homes, sorted(_HELPERS)):
        if (helper := home / name).exists():  # Data is looked for beside the library, not the tool.
            files[f"{BUILD_FOLDER}/{'lib' if helper.is_dir() else place}/{name}"] = helper.resolve()
    files |= more
    return files | system.libraries(filter(Path.is_file, files.values()), f"{BUILD_FOLDER}/lib")
