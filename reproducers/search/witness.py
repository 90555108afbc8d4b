"""Searches the readings of a report for one with a witness. The reader proposes, and the runs decide."""

from collections.abc import Iterator
from dataclasses import replace

from reproducers.builds import history
from reproducers.evaluate.session import Session
from reproducers.model import (
    Assumed,
    Claim,
    Kind,
    Observation,
    Outcome,
    Reading,
    Reason,
    Report,
    most_claimable,
)
from reproducers.search import edges, rereading
from reproducers.search.candidate import Candidate
from reproducers.search.plan import Plan

SEARCHED_WIDELY = 3  # Readings that are tried on the whole history, and not only around the report.
READINGS_OF_A_HANG = 3  # Each may take a minute.


def find_witness(session: Session, report: Report, plan: Plan) -> Candidate:
    """The first reading with a witness, else the first that the latest build at least accepts.

    In this order: each reading on the builds of the report's time and on the latest; the likeliest few
    across the history; the bolder alternatives, again only around the report.
    """
    tried = []
    is_hang = report.readings[0].kind is Kind.HANG
    for reading in report.readings[: READINGS_OF_A_HANG if is_hang else None]:
        tried.append(with_nearby_witness(session, reading, plan, report.is_patch))
        if tried[-1].witness is not None:
            return tried[-1]
    tried.sort(key=lambda candidate: candidate.latest.reached is None)
    for at, candidate in enumerate(tried[:SEARCHED_WIDELY]):
        tried[at] = _with_any_witness(candidate)
        if tried[at].witness is not None:
            return tried[at]
    for reading in report.alternatives:
        if session.runner.budget.has_run_out:
            break
        tried.append(with_nearby_witness(session, reading, plan, report.is_patch))
        if tried[-1].witness is not None:
            return tried[-1]
    likeliest = _unwitnessed(tried)
    if is_hang and len(report.readings) > READINGS_OF_A_HANG:
        text = f"Only the {READINGS_OF_A_HANG} likeliest pairs of a program and a command were tried."
        return likeliest.reread(likeliest.given.assuming(Assumed.READING_LIMIT, text))
    return likeliest


def _unwitnessed(tried: list[Candidate]) -> Candidate:
    """The likeliest reading. If it passes where another fails, the other may be the one that was meant."""
    first, *others = tried
    if first.latest.outcome is not Outcome.PASS:
        return first
    for other in others:
        plan = other.plan
        for index in other.reporters if other.is_dated else range(plan.latest, -1, -plan.stride):
            if (seen := other.runs.observe(index)).outcome in (Outcome.FAIL, Outcome.OTHER):
                text = f"Read in another way, the report fails on {seen.build}: {seen.detail}."
                return first.reread(first.given.assuming(Assumed.UNTRIED_REPRODUCER, text))
    judged = {
        each.given.program for each in tried if each.runs.observe(each.start).outcome is not Outcome.SKIP
    }
    for other in others:
        if other.given.program not in judged and other.given.is_said_to_fail:
            return first.reread(first.given.assuming(*untried(other.given, other.runs.observe(other.start))))
    return first


def untried(reading: Reading, seen: Observation) -> tuple[Assumed, str]:
    """The assumption that a program which a build could not judge does not show the bug either."""
    text = f"Another program, in {reading.origin}, could not be judged on {seen.build}: {seen.detail}."
    return Assumed.UNTRIED_REPRODUCER, text


def with_nearby_witness(session: Session, reading: Reading, plan: Plan, is_patch: bool) -> Candidate:
    """Looks at the builds that the reporter may have had, and at the latest."""
    candidate = rereading.without_typos(Candidate.of(session, reading, plan))
    candidate = candidate if is_patch else rereading.with_adopted_error(candidate)
    for index in dict.fromkeys([*_plausible(candidate), plan.latest]):
        if _is_witness(candidate, index, candidate.runs.observe(index)):
            return candidate.witnessed(index)
    return candidate


def _with_any_witness(candidate: Candidate) -> Candidate:
    timeline = candidate.runs.timeline()
    for index in edges.failing_builds(timeline, candidate.start, candidate.plan.stride, candidate.may_flake):
        if _is_witness(candidate, index, timeline.seen(index)):
            return candidate.witnessed(index)
        if timeline.seen(index).is_strong:
            return _with_doubted_labels(candidate, timeline.seen(index))
    return candidate


def _plausible(candidate: Candidate) -> Iterator[int]:
    """With no version named, the reporter may also have had the release before."""
    if not candidate.is_dated:
        yield candidate.start
        return
    yield from candidate.reporters
    sighting = candidate.reading.sighting
    if (
        candidate.reporters
        and candidate.start
        and not (sighting.version or sighting.commit or sighting.is_main)
    ):
        yield candidate.start - 1


def _is_witness(candidate: Candidate, index: int, seen: Observation) -> bool:
    assumptions = (*candidate.reading.assumptions, *seen.assumptions)
    if seen.outcome is not Outcome.FAIL or most_claimable(assumptions, seen.is_strong) is Claim.NOTHING:
        return False
    if not candidate.is_dated or index in _plausible(candidate):
        return True
    reading = candidate.reading
    if not seen.is_strong or reading.kind is not Kind.WRONG_RESULT or reading.expectation.is_checked:
        return seen.is_strong
    # Right and wrong values are told apart by words, which can be misread. So values that the
    # reporter's own build does not give may be the right ones.
    theirs = [candidate.runs.observe(at) for at in candidate.reporters]
    has_run = any(each.reason is Reason.NO_RIGHT_ANSWER for each in theirs)
    return all(each.outcome is not Outcome.PASS for each in theirs) and (
        index < candidate.start or not has_run
    )


def _with_doubted_labels(candidate: Candidate, elsewhere: Observation) -> Candidate:
    """Another build gives the values read as wrong, and the reporter's does not: were they swapped?"""
    reading, said = candidate.given, candidate.given.expectation
    if not said.is_plain and history.exact_build(candidate.plan.builds, reading.sighting) is not None:
        swapped = replace(
            said,
            values=said.wrong_values,
            wrong_values=said.values,
            output=said.wrong_output,
            wrong_output=said.output,
        )
        text = "The result that the reporter's own build gives was taken for the wrong one."
        other = candidate.reread(replace(reading, expectation=swapped).assuming(Assumed.SWAPPED_VALUES, text))
        if other.runs.observe(other.start).is_strong:
            return other.witnessed(other.start)
    text = (
        f"{elsewhere.build} gives the result that was read as wrong, but no build of the report's time does."
    )
    return candidate.reread(reading.assuming(Assumed.SWAPPED_VALUES, text))
