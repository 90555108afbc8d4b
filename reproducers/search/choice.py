"""Chooses what a verdict rests on: the reading with a witness, and the newest build that can judge it."""

from dataclasses import dataclass, replace

from reproducers.evaluate.failures import LACKS
from reproducers.evaluate.session import Session
from reproducers.model import Assumed, Assumption, Observation, Outcome, Reading, Reason, Report
from reproducers.search.candidate import Candidate
from reproducers.search.plan import Plan
from reproducers.search.witness import find_witness, untried, with_nearby_witness


@dataclass(frozen=True)
class Choice:
    report: Report
    candidate: Candidate
    gaps: tuple[str, ...] = ()  # Newer builds that were unavailable.
    # What the latest build does with the thread's other reproducers that still go wrong, by their origin.
    still_failing: tuple[tuple[str, Observation], ...] = ()
    assumptions: tuple[Assumption, ...] = ()


def choose(session: Session, report: Report, plan: Plan) -> Choice:
    """`report` has at least one reading."""
    choice = _choose(session, report, plan)
    if not session.runner.budget.has_run_out:
        return choice
    text = f"The budget of {session.runner.budget.seconds:.0f} s ran out before the status was settled."
    return replace(choice, assumptions=(*choice.assumptions, Assumption(Assumed.STATUS_CUT_SHORT, text)))


def _choose(session: Session, report: Report, plan: Plan) -> Choice:
    candidate = find_witness(session, report, plan)
    if earlier := _builds_that_can_judge(candidate):
        choice = _choose(session, report, replace(plan, builds=plan.builds[:earlier]))
        is_gap = candidate.latest.reason is Reason.BUILD_UNAVAILABLE
        return replace(choice, gaps=(*choice.gaps, *[candidate.latest.build] * is_gap))
    if candidate.witness is None or candidate.latest.outcome in (Outcome.FAIL, Outcome.SKIP):
        return Choice(report, candidate)
    return _with_other_reproducers(session, report, candidate)


def _builds_that_can_judge(candidate: Candidate) -> int:
    """How many builds to keep when the latest cannot judge the reading and an earlier one can, else 0."""
    *earlier, latest = candidate.plan.builds
    seen = candidate.latest
    lacks_part = seen.detail.startswith(LACKS) or "test" in seen.unknown_syntax
    if seen.reason is Reason.BUILD_UNAVAILABLE:
        fit = [True] * len(earlier)
    elif seen.reason is Reason.NO_ASSERTIONS:
        fit = [build.expects_assertions for build in earlier]
    else:  # Trunk wheels have no runner and no test passes.
        fit = [build.is_release and lacks_part and not latest.is_release for build in earlier]
    return max((at + 1 for at, is_fit in enumerate(fit) if is_fit), default=0)


def _with_other_reproducers(session: Session, report: Report, chosen: Candidate) -> Choice:
    """One reproducer that passes does not fix an issue. If another fails as reported, it is chosen."""
    still_failing, assumptions = [], []
    judged = {chosen.reading.program, chosen.given.program}
    for reading in report.readings:
        is_new = reading.program not in judged
        if not is_new and reading.commands == chosen.given.commands and not _may_be_strong(reading):
            continue
        judged.add(reading.program)
        other = with_nearby_witness(session, reading, chosen.plan, report.is_patch)
        seen, is_reproducer = other.latest, other.witness is not None and reading.is_said_to_fail
        if (
            seen.outcome is Outcome.FAIL
            and other.witness is not None
            and (seen.is_strong or (is_new and is_reproducer))
        ):
            return Choice(report, other)
        # Another command counts as another reproducer, unless it ends as the chosen one does.
        is_other_command = is_reproducer and seen.outcome is not chosen.latest.outcome
        if not (is_new or is_other_command) or seen.outcome is Outcome.PASS:
            continue
        has_own_failure = reading.is_said_to_fail and reading.symptom != report.symptom
        if seen.outcome is Outcome.FAIL or (
            seen.outcome is Outcome.OTHER and (is_reproducer or has_own_failure)
        ):
            still_failing.append((reading.origin, seen))
        elif reading.is_said_to_fail:
            assumptions.append(Assumption(*untried(reading, seen)))
    return Choice(report, chosen, still_failing=tuple(still_failing), assumptions=tuple(assumptions))


def _may_be_strong(reading: Reading) -> bool:
    said = reading.expectation
    return bool((reading.symptom and reading.symptom.log) or said.wrong_values or said.wrong_output)
