"""Cuts the failing part out of a large program, so that a search can find its way with that."""

import time
from dataclasses import dataclass

from reproducers.builds.model import Build
from reproducers.evaluate.evaluator import Evaluator
from reproducers.model import InputError, Kind, Observation, Outcome, OutOfTime
from reproducers.reduce.isolation import isolate
from reproducers.reduce.trial import Case, Trial
from reproducers.search.failure import Failure

SHARE_OF_BUDGET = 0.25


def failing_part(failure: Failure) -> Evaluator | None:
    """None if no smaller part was seen to fail. What it shows is never claimed: it says where to look."""
    trial = Trial(failure, time.monotonic() + SHARE_OF_BUDGET * failure.evaluator.session.runner.budget.left)
    if failure.evaluator.reading.kind is Kind.WRONG_RESULT and not trial.executes:
        return None
    try:
        root = isolate(trial, is_rough=True)
        case = trial.case(root) if root and root is not trial.root else None
        if case is None:
            return None
        return (
            _ByValues(trial, case) if trial.is_about_values else trial.evaluator(case, trial.readable(case))
        )
    except InputError, OutOfTime:
        return None


@dataclass(frozen=True)
class _ByValues:
    trial: Trial
    case: Case

    def evaluate(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        try:
            wrong = self.trial.wrong_results(self.case, self.trial.results(self.case, build=build))
        except OutOfTime:
            wrong = []
        return Observation(
            build.name, Outcome.FAIL if any(wrong) else Outcome.PASS if wrong else Outcome.SKIP
        )
