"""Which builds a search may use, and how thoroughly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reproducers.builds.model import Build
from reproducers.model import Observation

Between = Callable[[Build, Build], Sequence[Build]]  # The builds between two, oldest first.
# Called with None when a build is started, and then with what it showed.
Listener = Callable[[str, Observation | None], None]


@dataclass(frozen=True)
class Plan:
    builds: tuple[Build, ...]  # Oldest first; the last is the latest.
    longest_stride: int = 4
    sweep: bool = False
    fill_seconds: float = 0  # The time for also running the builds inside a failing stretch.
    finer: tuple[Between, ...] = ()  # Sources of builds between two releases, coarsest first.
    listener: Listener = lambda build, seen: None

    @property
    def latest(self) -> int:
        return len(self.builds) - 1

    @property
    def stride(self) -> int:
        """In a short history, such as LLVM's majors, one build is half a year."""
        return max(min(self.longest_stride, len(self.builds) // 8), 1)
