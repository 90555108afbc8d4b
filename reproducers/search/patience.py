"""How long a run must last to be a hang and not merely slow."""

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
        unguided = (LATEST_SECONDS if is_latest else UNGUIDED_SECONDS) + self.ir_bytes / BYTES_PER_SECOND
        guided = max(SHORTEST_HANG_SECONDS, TIMES_SLOWER * (self.slowest_pass or 0))
        wanted = max(guided, unguided) if is_latest or self.slowest_pass is None else guided
        return min(wanted, self.most_seconds)

    def after(self, seen: list[Observation]) -> "Patience":
        times = [each.seconds for each in seen if each.outcome is Outcome.PASS]
        return Patience(self.ir_bytes, self.most_seconds, max(times, default=self.slowest_pass))
