"""What the builds have shown so far. Builds are numbered from the oldest, and can be run repeatedly."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from reproducers.model import Observation, Outcome

Probe = Callable[[int, int], Observation]  # From a build's number and the attempt's.


@dataclass(frozen=True)
class Span:
    """Failing builds with no passing one seen between them, and the passing builds next to them."""

    first: int
    last: int
    passing_before: int | None
    passing_after: int | None

    @property
    def introduced(self) -> tuple[int, int] | None:
        return None if self.passing_before is None else (self.passing_before, self.first)

    @property
    def fixed(self) -> tuple[int, int] | None:
        return None if self.passing_after is None else (self.last, self.passing_after)


@dataclass
class Evidence:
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
        undecided = [seen for seen in attempts if seen.outcome is not Outcome.PASS]
        return replace((failed or undecided or attempts)[0], runs=len(attempts), failures=len(failed))

    def tried(self, *outcomes: Outcome) -> list[int]:
        indexes = sorted(index for index, attempts in list(self._attempts.items()) if attempts)
        return [index for index in indexes if not outcomes or self.seen(index).outcome in outcomes]

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        passing: int | None = None
        for index in self.tried(Outcome.PASS, Outcome.FAIL):
            is_open = bool(spans) and spans[-1].passing_after is None
            if self.seen(index).outcome is Outcome.PASS:
                passing = index
                if is_open:
                    spans[-1] = replace(spans[-1], passing_after=index)
            elif is_open:
                spans[-1] = replace(spans[-1], last=index)
            else:
                spans.append(Span(index, index, passing, None))
        return spans
