"""How long to wait for a run: above all, how long it must last to be a hang and not merely slow."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from reproducers.model import Observation, Outcome

SHORTEST_HANG_SECONDS = 4
TIMES_SLOWER = 25  # Than the slowest build that passes.
LATEST_SECONDS = 30  # The status rests on the latest build, so it gets the longest wait.
UNGUIDED_SECONDS = 10  # While no build is known to pass.
SHORTEST_GLANCE_SECONDS = 0.5
TIMES_SLOWER_AT_A_GLANCE = 4
UNGUIDED_SHORT_SECONDS = 2
BYTES_PER_SECOND = 2000  # With no pass to go by, larger programs get longer.


@dataclass(frozen=True)
class Timeouts:
    ir_bytes: int
    most_seconds: float
    is_hang: bool
    slowest_pass: float | None = None

    def seconds(self, is_latest: bool) -> float:
        """The time limit for one run. Older builds get less, as a bug may make all of them loop."""
        allowance = self.ir_bytes / BYTES_PER_SECOND
        if not self.is_hang:
            return (
                self.most_seconds if is_latest else min(self.most_seconds / 4 + allowance, self.most_seconds)
            )
        unguided = (LATEST_SECONDS if is_latest else UNGUIDED_SECONDS) + allowance
        guided = max(SHORTEST_HANG_SECONDS, TIMES_SLOWER * (self.slowest_pass or 0))
        wanted = max(guided, unguided) if is_latest or self.slowest_pass is None else guided
        return min(wanted, self.most_seconds)

    @property
    def short_seconds(self) -> float:
        """For a run that is expected to hang, and on which no claim rests."""
        wanted = (
            UNGUIDED_SHORT_SECONDS
            if self.slowest_pass is None
            else TIMES_SLOWER_AT_A_GLANCE * self.slowest_pass
        )
        return min(max(wanted, SHORTEST_GLANCE_SECONDS), self.seconds(is_latest=False))

    @property
    def can_tell_a_hang(self) -> bool:
        """False if the limit on any run leaves little more time than a pass takes."""
        return self.most_seconds >= TIMES_SLOWER_AT_A_GLANCE * (self.slowest_pass or 0)

    def after(self, seen: Iterable[Observation]) -> Timeouts:
        """With what passing builds have shown about how long the work takes."""
        times = [each.seconds for each in seen if each.outcome is Outcome.PASS]
        return replace(self, slowest_pass=max(times, default=self.slowest_pass))
