"""Measures a process tree from outside. A tool that hits an rlimit looks as if it had crashed."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


@dataclass(frozen=True)
class Usage:
    resident_bytes: int = 0
    threads: int = 0
    cpu_seconds: float = 0
    wants_cpu: bool = False


def measure(root: int) -> Usage:
    pages = threads = ticks = 0
    wants_cpu = False
    pending = [root]
    while pending:
        process = Path(f"/proc/{pending.pop()}")
        with suppress(FileNotFoundError, ProcessLookupError):  # It ended meanwhile.
            fields = _status(process)
            ticks += sum(map(int, fields[11:15]))
            threads += int(fields[17])
            pages += int(fields[21])
            for task in (process / "task").iterdir():
                wants_cpu = wants_cpu or _status(task)[0] in b"RD"
                pending += map(int, (task / "children").read_bytes().split())
    return Usage(pages * _PAGE_BYTES, threads, ticks / _TICKS_PER_SECOND, wants_cpu)


def _status(process: Path) -> list[bytes]:
    """The fields of proc_pid_stat(5) from the state on; the name before it may hold anything."""
    return (process / "stat").read_bytes().rpartition(b")")[2].split()
