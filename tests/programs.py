"""Programs that tests need: the system's if it has them, else conda-forge's."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from reproducers.builds.cache import PackageCache
from reproducers.builds.conda import Channel

CACHE = platformdirs.user_cache_path("mlir-triage-tests")


@contextmanager
def program(name, package, folder=CACHE):
    if found := shutil.which(name):
        yield Path(found)
        return
    wanted = Channel("conda-forge", CACHE / "conda-index").package(package, [package])
    with PackageCache(folder / "programs", 2 << 30).use(wanted) as prefix:
        yield prefix / "bin" / name
