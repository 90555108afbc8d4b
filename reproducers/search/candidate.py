"""A reading under trial: ready to run on any build of a plan, with the builds of its time."""

from dataclasses import dataclass, replace
from functools import partial

from reproducers.builds import history
from reproducers.evaluate.compiling import Baseline, CompileEvaluator
from reproducers.evaluate.evaluator import evaluator_for
from reproducers.evaluate.session import Session
from reproducers.model import Kind, Observation, Outcome, Reading, Stage
from reproducers.search import edges
from reproducers.search.plan import Plan
from reproducers.search.prefetcher import Prefetcher
from reproducers.search.timeouts import Timeouts

SAMPLE_CHARS = 50_000  # Enough of a program to tell its age.
REFERENCE_STEPS = (-2, 3, -6)  # Builds this far from the reporter's may be from before the bug, or after it.


@dataclass(frozen=True)
class Candidate:
    given: Reading  # As it was read. The evaluator's own is completed for running.
    evaluator: CompileEvaluator
    runs: Prefetcher
    start: int
    reporters: tuple[int, ...]  # The builds of the report's time. All of them where nothing dates it.
    witness: int | None = None

    @classmethod
    def of(cls, session: Session, reading: Reading, plan: Plan) -> Candidate:
        """Also runs the reporter's build and the latest, which are always needed."""
        dated = history.reporters_builds(plan.builds, reading.sighting)
        is_undated = not (reading.sighting.version or reading.sighting.date or dated)
        start = _most_like_the_syntax(session, reading, plan) if is_undated else min(dated, default=0)
        around = [plan.latest, *(min(max(start + step, 0), plan.latest) for step in REFERENCE_STEPS)]
        theirs, others = (tuple(plan.builds[at] for at in part) for part in (dated or [start], around))
        baseline = Baseline(theirs, others)
        evaluator = evaluator_for(session, reading, baseline)
        timeouts = Timeouts(len(reading.program), session.runner.limits.seconds, reading.kind is Kind.HANG)
        runs = Prefetcher(evaluator, session.runner, plan, timeouts)
        if timeouts.is_hang:  # If the latest passes, it tells how long to wait for the others.
            known = {(plan.latest, 0): runs.observe(plan.latest)}
            runs = replace(runs, timeouts=timeouts.after(known.values()))
            runs.remember(known)
            if runs.timeouts.slowest_pass is not None:
                runs.guide_ahead(start)
        edges.together(*(partial(runs.observe, index) for index in {start, plan.latest}))
        return cls(reading, evaluator, runs, start, tuple(range(len(plan.builds)) if is_undated else dated))

    @property
    def reading(self) -> Reading:
        return self.evaluator.reading

    @property
    def plan(self) -> Plan:
        return self.runs.plan

    @property
    def latest(self) -> Observation:
        return self.runs.observe(self.plan.latest)

    @property
    def is_dated(self) -> bool:
        return len(self.reporters) < len(self.plan.builds) or len(self.reporters) == 1

    @property
    def may_flake(self) -> bool:
        """A compiler on one thread prints the same every time; crashes, hangs and runs need not repeat."""
        return self.reading.stage is Stage.RUN or self.reading.kind in (Kind.CRASH, Kind.HANG)

    def reread(self, reading: Reading) -> Candidate:
        return Candidate.of(self.evaluator.session, reading, self.plan)

    def witnessed(self, index: int) -> Candidate:
        """With a witness, its evaluator can try controls. Only skips can come out differently then."""
        known = {key: seen for key, seen in self.runs.finished().items() if seen.outcome is not Outcome.SKIP}
        baseline = replace(self.evaluator.baseline, witness=self.plan.builds[index])
        evaluator = replace(self.evaluator, baseline=baseline)
        runs = replace(self.runs, evaluator=evaluator)
        runs.remember(known)
        return replace(self, evaluator=evaluator, runs=runs, witness=index)


def _most_like_the_syntax(session: Session, reading: Reading, plan: Plan) -> int:
    """With no version or date, the newest of the builds that need the fewest rewrites."""
    sample = replace(reading, ir=reading.ir[:SAMPLE_CHARS])
    counts = [len(session.translate(sample, build.version).rewrites) for build in plan.builds]
    return max(index for index, count in enumerate(counts) if count == min(counts))
