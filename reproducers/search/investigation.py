"""Runs a chosen reading across the history, until the edges of its failure are known."""

import time
from dataclasses import dataclass, replace
from functools import partial

from reproducers.builds.model import Build
from reproducers.builds.runner import CORES
from reproducers.evaluate.evaluator import Evaluator
from reproducers.evaluate.failures import UNFINISHED
from reproducers.model import Observation, Outcome, Reason, stretches_in
from reproducers.search import edges
from reproducers.search.candidate import Candidate
from reproducers.search.narrow import Tried, narrow
from reproducers.search.prefetcher import Prefetcher
from reproducers.search.rewrites import without_unproven_passes
from reproducers.search.timeline import Timeline


@dataclass(frozen=True)
class Investigation:
    candidate: Candidate
    # Every build that could be tried, oldest first, with what it showed. The last is the latest.
    history: tuple[tuple[Build, Observation | None], ...]
    witness: Observation | None
    result: edges.SearchResult
    seconds: float  # How long a run was waited for, which for a hang is what made it one.
    seconds_left: float  # Of the budget, at its end.

    @property
    def tried(self) -> Tried:
        return [(build, seen) for build, seen in self.history if seen]


def investigate(candidate: Candidate, part: Evaluator | None = None) -> Investigation:
    """`part` runs only the failing part of the program, which shows where the edges are likely to be."""
    plan = candidate.plan
    runs, timeline, result = _search(candidate, part)
    seconds = runs.timeouts.seconds(is_latest=False)
    needed = candidate.witness, plan.latest
    indexes = [
        at for at in timeline.tried() if at in needed or timeline.seen(at).reason is not Reason.OUT_OF_TIME
    ]
    tried = [(packaging(plan.builds[at], timeline.seen(at)), timeline.seen(at)) for at in indexes]
    if candidate.witness is None:
        tried = [(build, _unwitnessed(seen)) for build, seen in tried]
    if not runs.timeouts.after(seen for _, seen in tried).can_tell_a_hang:
        tried = [(build, _stopped_too_soon(seen)) for build, seen in tried]
    tried = without_unproven_passes(candidate.evaluator, tried, seconds)
    entries = dict(zip(indexes, tried, strict=True))
    finer = _narrowed(candidate, runs, timeline.passes_needed, entries) if result.is_supported else {}
    history: list[tuple[Build, Observation | None]] = []
    for index, build in enumerate(plan.builds):
        between = (entry for entry in finer.get(index, ()) if entry[1].reason is not Reason.OUT_OF_TIME)
        history += [entries.get(index, (build, None)), *between]
    witness = None if candidate.witness is None else entries[candidate.witness][1]
    return Investigation(candidate, tuple(history), witness, result, seconds, runs.runner.budget.left)


def _search(candidate: Candidate, part: Evaluator | None) -> tuple[Prefetcher, Timeline, edges.SearchResult]:
    """For a hang it starts again if a slow pass shows that it waited under half as long as it should."""
    runs, plan = candidate.runs, candidate.plan
    while True:
        timeline = runs.timeline()
        wanted = (
            range(timeline.size)
            if plan.sweep
            else {*candidate.reporters[: 2 * candidate.is_dated], plan.latest}
        )
        edges.together(*(partial(timeline.outcome, index) for index in wanted))
        if candidate.witness is None:
            list(edges.failing_builds(timeline, candidate.start, plan.stride, candidate.may_flake))
            return runs, timeline, edges.SearchResult(None)
        is_guided = (part or runs.timeouts.is_hang) and not plan.sweep
        guide = (
            replace(runs, evaluator=part or runs.evaluator, is_guide=True).timeline() if is_guided else None
        )
        if guide:  # A run of the real thing that is not needed would hold a core for long.
            timeline.hint = lambda _: None
        search = partial(edges.search, timeline, candidate.witness, plan.stride, candidate.may_flake, guide)
        result, deadline = search(), time.monotonic() + plan.fill_seconds
        while time.monotonic() < deadline and (inside := timeline.untried_in_stretches()[: 2 * CORES]):
            edges.together(*(partial(timeline.outcome, index) for index in inside))
            result = search()
        learnt = runs.timeouts.after(map(timeline.seen, timeline.tried()))
        if learnt.seconds(is_latest=False) <= 2 * runs.timeouts.seconds(is_latest=False):
            return runs, timeline, result
        runs = replace(runs, timeouts=learnt)


def _narrowed(
    candidate: Candidate, runs: Prefetcher, passes_needed: int, entries: dict[int, tuple[Build, Observation]]
) -> dict[int, Tried]:
    """The finer builds that were tried inside each range, by the index of the build before them."""
    finer: dict[int, Tried] = {}

    def narrow_range(older: int, newer: int) -> None:
        ends, older_fails = (entries[older][0], entries[newer][0]), entries[older][1].outcome is Outcome.FAIL
        finer[older] = narrow(
            runs, ends, older_fails, passes_needed, candidate.evaluator.session.source.identify
        )

    stretches = stretches_in((index, seen.outcome) for index, (_, seen) in entries.items())
    ranges = [pair for stretch in stretches for pair in (stretch.introduced, stretch.fixed) if pair]
    edges.together(*(partial(narrow_range, *pair) for pair in ranges))
    return finer


def packaging(build: Build, seen: Observation) -> Build:
    """The one that ran."""
    return next(each for each in (build, *build.fallbacks) if each.name == seen.build)


def _unwitnessed(seen: Observation) -> Observation:
    """Without a witness, nothing shows that a failure is the reporter's."""
    if seen.outcome is not Outcome.FAIL:
        return seen
    return replace(seen, outcome=Outcome.OTHER, failures=0, is_strong=False)


def _stopped_too_soon(seen: Observation) -> Observation:
    if not seen.detail.startswith(UNFINISHED):
        return seen
    detail = f"{seen.detail}, but `limits.seconds` is too close to the time of a pass to call that a hang"
    return replace(seen.skipped(Reason.NOT_RUNNABLE, detail), failures=0)
