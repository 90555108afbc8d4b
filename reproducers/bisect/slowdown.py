"""Bisects a slowdown. Builds are always timed in turns, since a machine's speed drifts."""

import math
import time
from dataclasses import dataclass, field, replace
from statistics import median

from reproducers.bisect import noise
from reproducers.bisect.model import Bisection, Slowdown
from reproducers.bisect.span import Span
from reproducers.bisect.stopwatches import Stopwatch, Unmeasurable, Work
from reproducers.builds.model import Build
from reproducers.builds.runner import Runner
from reproducers.model import (
    Assumed,
    Assumption,
    BuildUnavailable,
    InputError,
    Observation,
    Outcome,
    OutOfTime,
    Reason,
)
from reproducers.search.narrow import Tried
from reproducers.search.prefetcher import Prefetcher
from reproducers.search.timeouts import Timeouts

LEAST_RATIO = 1.2  # Two builds of the same source can differ by a few percent, through layout alone.
LEAST_STEP = 1.1  # For the range, which may hold only a part of the whole slowdown.
PLAIN_RATIO = 2  # Below this, a slowdown is claimed only after a second test.
WIDENINGS = range(3)  # How many more builds on each side a range may take in, until it stands out.
ROUNDS_TO_DROP = 4  # After these, a ratio near 1 ends the test.
MOST_ROUNDS = 24
# For a build in between. A wrong guess only costs the range, in the last test.
ROUNDS_TO_PLACE = range(2, 10)
SHORTEST_SECONDS = 1e-9


@dataclass
class _Bench:
    stopwatch: Stopwatch
    deadline: float
    _work: dict[Build, Work] = field(default_factory=dict)

    def work(self, build: Build) -> Work:
        if build not in self._work:
            try:
                self._work[build] = self.stopwatch.prepare(build)
            except BuildUnavailable as error:
                raise Unmeasurable(f"is unavailable: {error}") from None
        return self._work[build]

    def round(self, times: dict[Build, list[float]]) -> None:
        """Times each build once more. They take turns to go first."""
        is_odd = len(next(iter(times.values()))) % 2
        for build in reversed(times) if is_odd else times:
            if time.monotonic() > self.deadline:
                raise OutOfTime
            try:
                times[build].append(max(self.work(build).seconds(), SHORTEST_SECONDS))
            except Unmeasurable as error:
                raise Unmeasurable(f"{build.name} {error}") from None

    def test(self, fast: Build, slow: Build, least: float) -> Slowdown:
        """Goes on until a ratio of `least` is either shown or out of reach."""
        quick: list[float] = []
        late: list[float] = []
        while True:
            self.round({fast: quick, slow: late})
            ratio, is_significant = noise.ratio(quick, late), noise.is_significant(quick, late)
            is_dropped = len(quick) >= ROUNDS_TO_DROP and ratio < math.sqrt(least)
            if (is_significant and ratio >= least) or is_dropped or len(quick) == MOST_ROUNDS:
                return Slowdown(
                    fast.name, slow.name, median(quick), median(late), ratio, len(quick), is_significant
                )


@dataclass(frozen=True)
class _Placer:
    """An evaluator: a build fails if its time is nearer the slow end's than the fast end's."""

    bench: _Bench
    span: Span
    overall: float  # The ratio of the ends.

    def evaluate(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        ends = {self.span.good: 1.0, self.span.bad: self.overall}
        try:
            ratio = ends.get(build) or self._ratio(build)
        except Unmeasurable as error:
            detail = str(error).removeprefix(f"{build.name} ")
            return Observation(build.name, Outcome.SKIP, detail, reason=Reason.NOT_RUNNABLE)
        outcome = Outcome.FAIL if ratio > math.sqrt(self.overall) else Outcome.PASS
        detail = f"{ratio:.2f} times the time of {self.span.good.name}"
        return Observation(build.name, outcome, detail, rewrites=self.bench.work(build).rewrites)

    def _ratio(self, build: Build) -> float:
        quick: list[float] = []
        own: list[float] = []
        self.bench.work(build)
        while True:
            self.bench.round({self.span.good: quick, build: own})
            lead = abs(
                sum(
                    1 if one / other > math.sqrt(self.overall) else -1
                    for one, other in zip(own, quick, strict=True)
                )
            )
            if lead >= ROUNDS_TO_PLACE.start or len(own) == ROUNDS_TO_PLACE[-1]:
                return noise.ratio(quick, own)


def bisect_slowdown(span: Span, stopwatch: Stopwatch, idle: Runner, seconds: float = math.inf) -> Bisection:
    """A range is given only if its two builds, timed afresh, differ by more than noise could explain.

    `idle` has run nothing, so no build is timed on a guess beside another. Raises InputError if an end
    cannot be timed.
    """
    bench = _Bench(stopwatch, time.monotonic() + seconds)
    overall = None
    try:
        overall = bench.test(span.good, span.bad, LEAST_RATIO)
        if overall.is_significant and overall.ratio >= LEAST_RATIO:
            found = _narrowed(span, bench, overall, idle)
        elif overall.ratio >= LEAST_RATIO:
            found = span.result([], None, "Noise could explain the difference, so no range is given.")
        else:
            found = span.result([], None, f"No slowdown of {LEAST_RATIO} times or more was measured.")
    except Unmeasurable as error:
        raise InputError(f"It cannot be timed: {error}.") from None
    except OutOfTime:
        found = span.result([], None, f"The measurements did not end within {seconds:.0f} s.")
    assumptions = (*stopwatch.assumptions, *found.assumptions)
    return replace(found, measure=stopwatch.measure, overall=overall, assumptions=assumptions)


def _narrowed(span: Span, bench: _Bench, overall: Slowdown, idle: Runner) -> Bisection:
    timeouts = Timeouts(0, idle.limits.seconds, is_hang=False)
    runs = Prefetcher(_Placer(bench, span, overall.ratio), idle, span.plan, timeouts)
    timeline = runs.timeline()
    for at in span.places:
        timeline.outcome(at)
    tried = span.tried(runs, timeline, span.bisect(timeline))
    decided = [build for build, seen in tried if seen.outcome is not Outcome.SKIP]
    order = decided[::-1] if span.is_fix else decided  # From the fast end.
    at = order.index((span.edge_in(tried) or (span.good, span.bad))[0])
    pairs = ((order[max(at - more, 0)], order[min(at + 1 + more, len(order) - 1)]) for more in WIDENINGS)
    for position, ends in enumerate(dict.fromkeys(pairs)):
        is_plain = ends == (span.good, span.bad) and overall.ratio >= PLAIN_RATIO
        step = overall if is_plain else bench.test(*ends, LEAST_STEP)
        if step.is_significant and step.ratio >= LEAST_STEP:
            spread = "No single step stands out, so the range spans several." if position else ""
            return replace(_unless_rewritten(span, bench, tried, ends, spread), step=step)
    doubt = "Timed again, no step stands out from the noise, so no range is given."
    return replace(span.result(tried, None, doubt), step=step)


def _unless_rewritten(
    span: Span, bench: _Bench, tried: Tried, ends: tuple[Build, Build], explanation: str
) -> Bisection:
    fast, slow = ({each for each in bench.work(build).rewrites if each.lossy} for build in ends)
    if fast == slow:
        found = span.result(tried, ends, explanation)
    else:
        doubt = "The step is where the program had to be rewritten, which may be its cause."
        found = span.result(tried, None, doubt)
    texts = sorted(f"A rewrite changed a fact of the program: {each.summary}." for each in fast | slow)
    return replace(found, assumptions=tuple(Assumption(Assumed.LOSSY_REWRITE, text) for text in texts))
