"""What the builds have shown so far. Builds are numbered from the oldest, and can be run repeatedly."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from reproducers.model import Observation, Outcome, Reason, Stretch, stretches_in

Probe = Callable[[int, int], Observation]  # From a build's number and the attempt's.


def flakiness(observations: Iterable[Observation]) -> str:
    """A sentence on how often the failing builds among them failed."""
    failing = [seen for seen in observations if seen.outcome is Outcome.FAIL]
    failures, runs = sum(seen.failures for seen in failing), sum(seen.runs for seen in failing)
    return f"It is flaky: failing builds failed {failures} of {runs} runs."


@dataclass
class Timeline:
    size: int
    probe: Probe
    hint: Callable[[Sequence[int]], None] = lambda _: None  # Told which builds may be wanted next.
    passes_needed: int = 1  # One failure proves a build bad; with a flaky bug one pass proves little.
    _attempts: dict[int, list[Observation]] = field(default_factory=dict)
    _locks: dict[int, threading.Lock] = field(default_factory=dict)

    def outcome(self, index: int, passes_needed: int = 1) -> Outcome:
        """Runs the build until it fails or has passed often enough."""
        with self._locks.setdefault(index, threading.Lock()):
            attempts = self._attempts.setdefault(index, [])
            needed = max(passes_needed, self.passes_needed)
            while not attempts or (self.seen(index).outcome is Outcome.PASS and len(attempts) < needed):
                attempts.append(self.probe(index, len(attempts)))
        return self.seen(index).outcome

    def repeat(self, index: int, runs: int) -> None:
        """Brings the build up to that many runs, all at once."""
        with self._locks.setdefault(index, threading.Lock()), ThreadPoolExecutor(runs) as pool:
            attempts = self._attempts.setdefault(index, [])
            attempts += list(pool.map(partial(self.probe, index), range(len(attempts), runs)))

    def seen(self, index: int) -> Observation:
        """A build passes only if every attempt did: a repeat that was skipped confirms nothing."""
        attempts = self._attempts[index]
        failed = [seen for seen in attempts if seen.outcome is Outcome.FAIL]
        if failed:  # A repeat that was not made does not make it flaky.
            attempts = [seen for seen in attempts if seen.reason is not Reason.OUT_OF_TIME]
        undecided = [seen for seen in attempts if seen.outcome is not Outcome.PASS]
        return replace((failed or undecided or attempts)[0], runs=len(attempts), failures=len(failed))

    def tried(self, *outcomes: Outcome) -> list[int]:
        indexes = sorted(index for index, attempts in list(self._attempts.items()) if attempts)
        return [index for index in indexes if not outcomes or self.seen(index).outcome in outcomes]

    def stretches(self) -> list[Stretch[int]]:
        return stretches_in((index, self.seen(index).outcome) for index in self.tried())

    def untried_in_stretches(self) -> list[int]:
        inside = (index for stretch in self.stretches() for index in range(stretch.first, stretch.last))
        return [index for index in inside if not self._attempts.get(index)]
