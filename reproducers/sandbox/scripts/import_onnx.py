"""Runs the ONNX importer of the build that is mounted, with this script's arguments."""

import sys

try:
    from iree.compiler.tools.import_onnx.__main__ import main, parse_arguments
except ImportError:
    sys.exit(127)  # As for a missing program: the build is too old, or has no bindings for this Python.

try:
    main(parse_arguments())
except Exception as error:
    sys.exit(f"error: {type(error).__name__}: {error}")
