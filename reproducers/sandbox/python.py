"""Runs one of our own scripts inside the sandbox, usually on the interpreter that runs the bot."""

import importlib.util
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path

from reproducers.sandbox import system
from reproducers.sandbox.job import Access, Job

# IREE's releases up to 3.10.0 have no bindings for the bot's Python, and all have them for this one.
OLDER_PYTHON = "3.11"
PYTHON_FOLDER = "/opt/python"
_PROGRAM = f"{PYTHON_FOLDER}/bin/python"
_LIBRARIES = f"{PYTHON_FOLDER}/{sys.platlibdir}"
_PACKAGES = f"{PYTHON_FOLDER}/packages"


@cache
def interpreter(*packages: str) -> Access:
    """Python, its standard library and the named packages. No other installed package shows."""
    program, standard = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
    extensions = [*standard.glob("lib-dynload/_ctypes.*"), *standard.glob("lib-dynload/zlib.*")]
    paths = {_PROGRAM: program, f"{_LIBRARIES}/{standard.name}": standard}
    paths |= system.libraries([program, *extensions], _LIBRARIES)
    for spec in filter(None, map(importlib.util.find_spec, packages)):
        place = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
        # A wheel keeps the libraries that it brings in a folder beside the package.
        for part in filter(Path.exists, (place, place.with_suffix(".libs"))):
            paths[f"{_PACKAGES}/{part.name}"] = part
    environment = {"PYTHONHOME": PYTHON_FOLDER, "LD_LIBRARY_PATH": _LIBRARIES, "PYTHONPATH": _PACKAGES}
    return Access(paths, environment=environment, hidden=(standard / "site-packages",))


def older_interpreter(folder: Path) -> Access:
    """`OLDER_PYTHON` with all its packages, which the bot installed into `folder`."""
    packages = f"{PYTHON_FOLDER}/lib/python{OLDER_PYTHON}/site-packages"
    return Access({PYTHON_FOLDER: folder}, environment={"PYTHONPATH": packages})


def script_job(name: str, files: Mapping[str, bytes] | None = None, *args: str) -> Job:
    """`name` is a module of `reproducers.sandbox.scripts`. The job needs the access of an interpreter."""
    source = resources.files("reproducers.sandbox.scripts").joinpath(f"{name}.py").read_bytes()
    return Job((_PROGRAM, "-S", "script.py", *args), {"script.py": source, **(files or {})})
