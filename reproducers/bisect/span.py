"""The builds from a good one to a bad one, and the search for the place between them where one turns."""

from dataclasses import dataclass, replace

from reproducers.bisect.model import Bisection
from reproducers.builds.model import Build
from reproducers.builds.sources import BuildSource
from reproducers.model import Edge, Outcome, stretches_in
from reproducers.search import edges
from reproducers.search.narrow import Tried, narrow
from reproducers.search.plan import Plan
from reproducers.search.prefetcher import Prefetcher
from reproducers.search.timeline import Timeline


@dataclass(frozen=True)
class Span:
    source: BuildSource
    plan: Plan  # Its first and last builds are the two ends.
    is_fix: bool  # The bad end is the older one.

    @property
    def places(self) -> tuple[int, int]:
        """Of the good end and the bad one."""
        return (self.plan.latest, 0) if self.is_fix else (0, self.plan.latest)

    @property
    def good(self) -> Build:
        return self.plan.builds[self.places[0]]

    @property
    def bad(self) -> Build:
        return self.plan.builds[self.places[1]]

    def bisect(self, timeline: Timeline) -> tuple[int, int]:
        """The places of the good and the bad build that are closest together."""
        bad, good = edges.bisect(timeline, *reversed(self.places))
        return good, bad

    def tried(self, runs: Prefetcher, timeline: Timeline, edge: tuple[int, int] | None) -> Tried:
        """What has run. An `edge` is first narrowed through the plan's nightlies and commits."""
        builds, finer = self.plan.builds, []
        older, newer = sorted(edge or (0, 0))
        if edge:
            ends = builds[older], builds[newer]
            finer = narrow(runs, ends, self.is_fix, timeline.passes_needed, self.source.identify)
        tried = [(at, builds[at], timeline.seen(at)) for at in timeline.tried()]
        before = [(build, seen) for at, build, seen in tried if at <= older]
        # A finer source covers the whole range, so releases that were skipped inside it add nothing.
        after = [(build, seen) for at, build, seen in tried if at > older and (at >= newer or not finer)]
        return [*before, *finer, *after]

    def edge_in(self, tried: Tried) -> tuple[Build, Build] | None:
        """The good and the bad build of the change nearest the bad end."""
        stretches = stretches_in((build, seen.outcome) for build, seen in tried)
        if not stretches:
            return None
        fixed = stretches[0].fixed
        return (fixed and (fixed[1], fixed[0])) if self.is_fix else stretches[-1].introduced

    def result(self, tried: Tried, edge: tuple[Build, Build] | None, explanation: str = "") -> Bisection:
        timeline = tuple(seen for _, seen in tried)
        found = Bisection(self.source.toolchain.name, self.good.name, self.bad.name, timeline=timeline)
        if edge is None:
            return replace(found, explanation=explanation)
        older, newer = reversed(edge) if self.is_fix else edge
        places = {build: at for at, (build, _) in enumerate(tried)}
        names = timeline[places[older]].build, timeline[places[newer]].build
        between = timeline[places[older] + 1 : places[newer]]
        if inside := sum(seen.outcome in (Outcome.SKIP, Outcome.OTHER) for seen in between):
            explanation = f"{inside} of the builds inside the range could not tell. {explanation}".strip()
        commits = self.source.identify(older).commit, self.source.identify(newer).commit
        label = "fixed" if self.is_fix else "introduced"
        return replace(
            found,
            introduced=None if self.is_fix else names,
            fixed=names if self.is_fix else None,
            explanation=explanation,
            edges=(Edge(label, names, self.source.toolchain.repo, commits),) if all(commits) else (),
        )
