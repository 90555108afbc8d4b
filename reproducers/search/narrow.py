"""Narrows a range of releases to nightlies, and that to commits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reproducers.builds.model import Build
from reproducers.model import Observation
from reproducers.running.lab import Lab
from reproducers.search.edges import bisect
from reproducers.search.evidence import Evidence

Between = Callable[[Lab, Build, Build], Sequence[Build]]  # The builds between two, oldest first.


@dataclass(frozen=True)
class Narrowed:
    older: Build
    newer: Build
    tried: tuple[tuple[Build, Observation], ...] = ()  # Oldest first.


def narrow(
    lab: Lab,
    ends: tuple[Build, Build],
    older_fails: bool,
    sources: Sequence[Between],
    evidence_for: Callable[[Sequence[Build]], Evidence],
) -> Narrowed:
    """Each source bisects what the one before it left. A build that is missing is stepped around."""
    older, newer = (lab.toolchain.identify(build, lab.runner) for build in ends)
    before: list[tuple[Build, Observation]] = []
    after: list[tuple[Build, Observation]] = []
    for between in sources:
        builds = [older, *between(lab, older, newer), newer]
        evidence, last = evidence_for(builds), len(builds) - 1
        low, high = sorted(bisect(evidence, 0, last) if older_fails else bisect(evidence, last, 0))
        before += [(builds[index], evidence.seen(index)) for index in evidence.tried() if index < high]
        after[:0] = [(builds[index], evidence.seen(index)) for index in evidence.tried() if index >= high]
        older, newer = (lab.toolchain.identify(builds[index], lab.runner) for index in (low, high))
    return Narrowed(older, newer, (*before, *after))


def nightlies(listed: Sequence[Build]) -> Between:
    """By date: the nightlies of a version go on for some days after the one that became its release."""

    def between(lab: Lab, older: Build, newer: Build) -> list[Build]:
        dated = sorted((build.date, at) for at, build in enumerate(listed) if build.date)
        return [
            listed[at] for date, at in dated if older.date and newer.date and older.date < date < newer.date
        ]

    return between
