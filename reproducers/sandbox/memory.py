"""Files that live in memory, so that a full disk cannot cut a log short."""

import ctypes
import os
from contextlib import ExitStack

_CLOSE_ON_EXEC = 1
# Portable builds of Python, conda's among them, lack os.memfd_create.
_libc = ctypes.CDLL(None, use_errno=True)


def file(stack: ExitStack, initial: bytes) -> int:
    """Its descriptor, open until `stack` closes."""
    descriptor: int = _libc.memfd_create(b"sandbox", _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    opened = stack.enter_context(os.fdopen(descriptor, "wb"))
    opened.write(initial)
    opened.seek(0)
    return descriptor


def size(descriptor: int) -> int:
    return os.fstat(descriptor).st_size


def content(descriptor: int) -> bytes:
    return os.pread(descriptor, size(descriptor), 0)
