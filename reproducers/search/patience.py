"""How long to wait for a run: above all, how long it must last to be a hang and not merely slow."""

from dataclasses import dataclass

from reproducers.model import Observation, Outcome
from reproducers.running.failures import SHORTEST_HANG_SECONDS

TIMES_SLOWER = 25  # Than the slowest build that passes.
LATEST_SECONDS = 30  # The status rests on the latest build, so it gets the longest wait.
UNGUIDED_SECONDS = 10  # While no build is known to pass.
BYTES_PER_SECOND = 2000  # With no pass to go by, larger programs get longer.


@dataclass(frozen=True)
class Patience:
    ir_bytes: int
    most_seconds: float
    slowest_pass: float | None = None

    def seconds(self, is_latest: bool) -> float:
        unguided = (LATEST_SECONDS if is_latest else UNGUIDED_SECONDS) + self._allowance
        guided = max(SHORTEST_HANG_SECONDS, TIMES_SLOWER * (self.slowest_pass or 0))
        wanted = max(guided, unguided) if is_latest or self.slowest_pass is None else guided
        return min(wanted, self.most_seconds)

    def seconds_for_any_run(self, is_latest: bool) -> float:
        """Where a debug build asserts, every release may loop. Only the latest then gets the full limit."""
        return (
            self.most_seconds
            if is_latest
            else min(self.most_seconds / 4 + self._allowance, self.most_seconds)
        )

    @property
    def _allowance(self) -> float:
        return self.ir_bytes / BYTES_PER_SECOND

    def after(self, seen: list[Observation]) -> "Patience":
        times = [each.seconds for each in seen if each.outcome is Outcome.PASS]
        return Patience(self.ir_bytes, self.most_seconds, max(times, default=self.slowest_pass))
