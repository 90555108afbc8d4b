"""The time that one triage may spend in tools."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from reproducers.model import OutOfTime

COMPILES_ALLOWED = 30  # A search and its controls take about this many runs of the whole program.
SECONDS_PER_MB = 5
MOST_GROWTH = 10
TOOLS_SHARE = 0.9  # The rest is for reading the thread and writing the verdict.


class Budget:
    """The clock runs while at least one of the triage's tools does. So waiting for a download, or for
    another triage to free a core, costs nothing."""

    def __init__(self, seconds: float = math.inf, program_bytes: int = 0) -> None:
        self.seconds = self._least = seconds
        self.has_run_out = False
        self._for_size = SECONDS_PER_MB * program_bytes / (1 << 20)
        self._spent, self._since, self._running = 0.0, 0.0, 0
        self._lock = threading.Lock()
        self.allow_for(0)

    @property
    def left(self) -> float:
        with self._lock:
            return (
                TOOLS_SHARE * self.seconds
                - self._spent
                - bool(self._running) * (time.monotonic() - self._since)
            )

    def allow_for(self, compile_seconds: float) -> None:
        """Grows for a program that takes this long to compile."""
        needed = self._for_size + COMPILES_ALLOWED * compile_seconds
        self.seconds = max(self.seconds, min(needed, MOST_GROWTH * self._least))

    def check(self) -> None:
        if self.left <= 0:
            self.has_run_out = True
            raise OutOfTime

    @contextmanager
    def spending(self) -> Iterator[None]:
        self.check()
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        with self._lock:
            now = time.monotonic()
            self._spent += bool(self._running) * (now - self._since)
            self._since, self._running = now, self._running + change
