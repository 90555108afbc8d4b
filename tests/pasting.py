"""A shell with one build's tools, as a person has who pastes a command. For the repository's own cases only."""

import os
import subprocess
from contextlib import contextmanager

from reproducers.builds.model import TOOL_FOLDERS

CAPTURED = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}


@contextmanager
def on_path(packages, build):
    with packages.use(build.compiler) as compiler, packages.use(build.runtime) as runtime:
        folders = [str(package / name) for package in (compiler, runtime) for name in TOOL_FOLDERS]
        yield {"PATH": os.pathsep.join([*folders, os.defpath]), "LLVM_DISABLE_SYMBOLIZATION": "1"}
