"""Shortens a tool's log. One real failure prints 56,000 lines."""

import itertools
import re

HEAD_BYTES = 48 * 1024
TAIL_BYTES = 16 * 1024  # A stack dump is at the end.
MIDDLE_LINES = 200
DUMP_BEFORE = b"// -----// IR Dump Before "
LONGEST_DUMP_BYTES = 4 << 20
# Older builds print their IR dumps before the diagnostics, which then land in the middle.
_TELLING = re.compile(rb"\n(?! )[^\n]{0,400}?(?:error: |see current operation|IR Dump After)[^\n]{0,2000}")


def shorten(log: bytes) -> str:
    if len(log) > HEAD_BYTES + TAIL_BYTES:
        head_end, tail_start = log.rfind(b"\n", 0, HEAD_BYTES), len(log) - TAIL_BYTES
        head_end = head_end if head_end > 0 else HEAD_BYTES
        telling = itertools.islice(_TELLING.finditer(log, head_end, tail_start), MIDDLE_LINES)
        last_dump = log.rfind(DUMP_BEFORE, head_end)  # Of the pass that was running at the end.
        if 0 <= last_dump < tail_start and len(log) - last_dump <= LONGEST_DUMP_BYTES:
            tail_start = last_dump
        log = b"".join([log[:head_end], *(line[0] for line in telling), b"\n[log cut]\n", log[tail_start:]])
    return log.decode(errors="replace")
