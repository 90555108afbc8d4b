"""Judges a reading on any one build, by the same rules of evidence as a search."""

from dataclasses import dataclass, replace
from functools import partial

from reproducers.builds.model import Build
from reproducers.evaluate.evaluator import Evaluator
from reproducers.model import COSTS, Assumption, Observation, Outcome, Reason
from reproducers.search import edges
from reproducers.search.candidate import Candidate
from reproducers.search.rewrites import without_unproven_passes
from reproducers.search.timeline import Timeline
from reproducers.search.timeouts import Timeouts

STEADY_RUNS = 2  # Of each side of a difference, where the tool should do the same every time.


@dataclass(frozen=True)
class InAnySyntax:
    """An evaluator that also tries the other guesses at an unlisted build's syntax."""

    evaluator: Evaluator

    def evaluate(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        first = seen = self.evaluator.evaluate(build, attempt, seconds)
        for guess in build.fallbacks:
            if seen.unknown_syntax and guess.compiler == build.compiler:
                seen = self.evaluator.evaluate(guess, attempt, seconds)
        return first if seen.unknown_syntax else seen


@dataclass(frozen=True)
class Reproducer:
    candidate: Candidate
    assumptions: tuple[Assumption, ...]  # Those of the reading and of the whole report.
    is_flaky: bool = False  # An earlier search saw it fail in only some runs.

    @property
    def wants_assertions(self) -> bool:
        symptom = self.candidate.reading.symptom
        return bool(symptom and symptom.is_assertion)

    def run(self, build: Build, attempt: int = 0, timeouts: Timeouts | None = None) -> Observation:
        """One run. A build from source may be many times slower than a release, so it gets the full wait."""
        timeouts = timeouts or self.candidate.runs.timeouts
        seconds = timeouts.seconds(is_latest=not (timeouts.is_hang and build.is_release))
        return InAnySyntax(self.candidate.evaluator).evaluate(build, attempt, seconds)

    def judge(self, build: Build) -> Observation:
        """A failure counts only with a witness, and a pass only if nothing of ours can be why."""
        seen, witness = self.run(build), self.candidate.witness
        if witness is None:
            return self._without_witness(build, seen)
        if seen.outcome is not Outcome.PASS:
            return seen
        return self.confirm(self.candidate.plan.builds[witness], build)[1]

    def confirm(self, failing: Build, passing: Build) -> tuple[Observation, Observation]:
        """Repeats both builds until a difference between them can be trusted, or is gone."""
        builds = failing, passing
        timeouts = self.candidate.runs.timeouts
        timeouts = max(timeouts, timeouts.after([self.run(passing)]), key=lambda each: each.seconds(False))

        def run(at: int, attempt: int) -> Observation:
            """A hang that has been waited for twice gets only a short wait after that."""
            is_expected = timeouts.is_hang and builds[at] is failing and attempt >= STEADY_RUNS
            limited = replace(timeouts, most_seconds=timeouts.short_seconds) if is_expected else timeouts
            return self.run(builds[at], attempt, limited)

        timeline = Timeline(len(builds), run)
        is_supported = True
        if not self.candidate.may_flake:
            edges.together(*(partial(timeline.repeat, at, STEADY_RUNS) for at in range(len(builds))))
        if self.candidate.may_flake or timeline.seen(0).failures < STEADY_RUNS:
            is_supported = edges.search(timeline, 0, stride=1, may_flake=True).is_supported
        tried = [(build, timeline.seen(at)) for at, build in enumerate(builds)]
        (_, bad), (_, good) = without_unproven_passes(
            self.candidate.evaluator, tried, timeouts.seconds(False)
        )
        if good.outcome is Outcome.PASS and not is_supported:
            good = good.skipped(
                Reason.FLAKY, "gets through, but the bug is too rare for that to prove anything"
            )
        return bad, good

    def _without_witness(self, build: Build, seen: Observation) -> Observation:
        if seen.outcome is Outcome.PASS and self.candidate.may_flake:
            timeline = Timeline(1, lambda _, attempt: self.run(build, attempt))
            timeline.outcome(0, edges.TRIES_TO_FAIL)
            seen = timeline.seen(0)
        if seen.outcome is Outcome.FAIL:
            detail = f"{seen.detail}, but no run shows that this is the reported failure"
            return replace(seen, outcome=Outcome.OTHER, detail=detail)
        hiding = [each.text for each in (*self.assumptions, *seen.assumptions) if COSTS[each.code].hides]
        hiding += [f"A rewrite changed a fact: {each.summary}." for each in seen.rewrites if each.lossy]
        if seen.outcome is Outcome.PASS and hiding:
            detail = f"gets through, but no build shows the bug, and an assumption may be why. {hiding[0]}"
            return seen.skipped(Reason.ASSUMPTION, detail.rstrip("."))
        return seen
