"""Runs one of our own scripts inside the sandbox, usually on the interpreter that runs the bot."""

import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path

from reproducers.sandbox import system
from reproducers.sandbox.job import Access, Job

# IREE's releases up to 3.10.0 have no bindings for the bot's Python. All since February 2024 have them for
# this one. Newer importers run on it too, or a change of `onnx` could look like a change in IREE.
IMPORTERS_PYTHON = "3.12"
PYTHON_FOLDER = "/opt/python"
_PROGRAM = f"{PYTHON_FOLDER}/bin/python"
_LIBRARIES = f"{PYTHON_FOLDER}/{sys.platlibdir}"


@cache
def interpreter() -> Access:
    """The bot's Python and its standard library. No installed package shows."""
    program, standard = Path(sys.executable).resolve(), Path(sysconfig.get_path("stdlib"))
    extensions = [*standard.glob("lib-dynload/_ctypes.*"), *standard.glob("lib-dynload/zlib.*")]
    paths = {_PROGRAM: program, f"{_LIBRARIES}/{standard.name}": standard}
    paths |= system.libraries([program, *extensions], _LIBRARIES)
    environment = {"PYTHONHOME": PYTHON_FOLDER, "LD_LIBRARY_PATH": _LIBRARIES}
    return Access(paths, environment=environment, hidden=(standard / "site-packages",))


def importers_interpreter(folder: Path) -> Access:
    """`IMPORTERS_PYTHON` with all its packages, which the bot installed into `folder`."""
    environment = {
        "PYTHONPATH": f"{PYTHON_FOLDER}/lib/python{IMPORTERS_PYTHON}/site-packages",
        # Bindings would otherwise load the host's C++ library first, which can be too old for `onnx`.
        "LD_LIBRARY_PATH": f"{PYTHON_FOLDER}/lib",
        "PYTHONWARNINGS": "ignore::SyntaxWarning",  # Some importers would begin every log with one.
    }
    return Access({PYTHON_FOLDER: folder}, environment=environment)


def script_job(name: str, files: Mapping[str, bytes] | None = None, *args: str) -> Job:
    """`name` is a module of `reproducers.sandbox.scripts`. The job needs the access of an interpreter."""
    source = resources.files("reproducers.sandbox.scripts").joinpath(f"{name}.py").read_bytes()
    return Job((_PROGRAM, "-S", "script.py", *args), {"script.py": source, **(files or {})})
