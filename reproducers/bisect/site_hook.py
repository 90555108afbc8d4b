"""Ends a user's script with "cannot tell" when a build's bindings cannot load in the script's Python.

The failed import would otherwise count as the bug. This file is copied to the script's `PYTHONPATH` as
`sitecustomize`, so any version of Python may run it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from traceback import walk_tb
from types import TracebackType

HERE = Path(__file__).parent
BINDINGS = "iree.", "mlir."
SKIP_CODE = 125
STABLE_FROM = (3, 12)  # The oldest Python for which bindings with the stable ABI are built.


class OtherPython:
    """A finder that finds nothing. It stops at a module that is there only for another Python."""

    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> None:
        if not name.startswith(BINDINGS):
            return
        stem = name.rpartition(".")[2]
        built = {file.name for folder in path or () for file in Path(folder).glob(f"{stem}.*.so")}
        suffixes = set(EXTENSION_SUFFIXES) - ({".abi3.so"} if sys.version_info < STABLE_FROM else set())
        if built and built.isdisjoint(stem + suffix for suffix in suffixes):
            (HERE / "lacking").write_text("bindings for Python {}.{}".format(*sys.version_info))
            raise SystemExit(SKIP_CODE)


def note_missing_package(
    kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None"
) -> None:
    """Where the script ends because the bindings import a package that is not installed."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(trace)]
    cause = error.__cause__ or error
    missing = cause.name if isinstance(cause, ModuleNotFoundError) else None
    if missing and modules and modules[-1].startswith(BINDINGS) and not missing.startswith(BINDINGS):
        (HERE / "lacking").write_text(f"Python package {missing}, which its bindings need")
    usual_hook(kind, error, trace)


sys.meta_path.insert(0, OtherPython())
# The installation's own `sitecustomize`, which this one hides.
own = PathFinder.find_spec(__name__, [each for each in sys.path if Path(each) != HERE])
if own and own.loader:
    own.loader.exec_module(module_from_spec(own))
usual_hook, sys.excepthook = sys.excepthook, note_missing_package
