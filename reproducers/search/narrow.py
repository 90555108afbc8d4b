"""Narrows a range of releases to nightlies, and that to commits."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from reproducers.builds.model import Build
from reproducers.model import Observation
from reproducers.search.edges import bisect
from reproducers.search.plan import Between
from reproducers.search.prefetcher import Prefetcher

Tried = list[tuple[Build, Observation]]  # Oldest first.


def narrow(
    runs: Prefetcher,
    ends: tuple[Build, Build],
    older_fails: bool,
    passes_needed: int,
    identify: Callable[[Build], Build],
) -> Tried:
    """The builds that were tried between the ends. Each source bisects what the one before it left."""
    older, newer = ends
    before: Tried = []
    after: Tried = []
    for between in runs.plan.finer:
        if runs.runner.budget.has_run_out:
            break
        builds = (older, *between(identify(older), identify(newer)), newer)
        timeline, last = replace(runs, plan=replace(runs.plan, builds=builds)).timeline(), len(builds) - 1
        timeline.passes_needed = passes_needed
        low, high = sorted(bisect(timeline, 0, last) if older_fails else bisect(timeline, last, 0))
        before += [(builds[index], timeline.seen(index)) for index in timeline.tried() if index < high]
        after[:0] = [(builds[index], timeline.seen(index)) for index in timeline.tried() if index >= high]
        older, newer = builds[low], builds[high]
    return [*before, *after]


def nightlies(listed: Sequence[Build]) -> Between:
    """By date: the nightlies of a version go on for some days after the one that became its release."""

    def between(older: Build, newer: Build) -> list[Build]:
        first, last = older.date, newer.date
        return [build for build in listed if first and last and build.date and first < build.date < last]

    return between
