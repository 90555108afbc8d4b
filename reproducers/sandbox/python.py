"""Runs one of our own scripts inside the sandbox, on the interpreter that runs the bot."""

import sys
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from reproducers.sandbox.job import Access, Job

_PROGRAM = "/opt/python/bin/python"
_LIBRARIES = f"/opt/python/{sys.platlibdir}"

# Not the whole prefix: that can be `~/.local`, which also holds the database.
PYTHON = Access(
    folders={_PROGRAM: Path(sys.executable).resolve(), _LIBRARIES: Path(sys.base_prefix, sys.platlibdir)},
    environment={"PYTHONHOME": "/opt/python", "LD_LIBRARY_PATH": _LIBRARIES},
)


def script_job(name: str, files: Mapping[str, bytes] | None = None) -> Job:
    """`name` is a module of `reproducers.inside`. It needs the access of `PYTHON`."""
    source = resources.files("reproducers.inside").joinpath(f"{name}.py").read_bytes()
    return Job((_PROGRAM, "-S", "script.py"), {"script.py": source, **(files or {})})
