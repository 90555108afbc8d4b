"""Ends a user's script with "cannot tell" when a build's bindings are for another version of Python.

The failed import would otherwise count as the bug. This file is copied to the script's `PYTHONPATH` as
`sitecustomize`, so any version of Python may run it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.util import module_from_spec
from pathlib import Path

HERE = Path(__file__).parent
SKIP_CODE = 125


class OtherPython:
    """A finder that finds nothing. It stops at a module that is there only for another Python."""

    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> None:
        if not name.startswith(("iree.", "mlir.")):
            return
        stem = name.rpartition(".")[2]
        built = {file.name for folder in path or () for file in Path(folder).glob(f"{stem}.*.so")}
        if built and built.isdisjoint(stem + suffix for suffix in EXTENSION_SUFFIXES):
            (HERE / "lacking").write_text("bindings for Python {}.{}".format(*sys.version_info))
            raise SystemExit(SKIP_CODE)


sys.meta_path.insert(0, OtherPython())
# The installation's own `sitecustomize`, which this one hides.
own = PathFinder.find_spec(__name__, [each for each in sys.path if Path(each) != HERE])
if own and own.loader:
    own.loader.exec_module(module_from_spec(own))
