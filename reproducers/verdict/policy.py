"""The policy: one pure function from what was seen and assumed to what may be claimed."""

from dataclasses import dataclass, replace

from reproducers.model import (
    COSTS,
    Ask,
    Assumed,
    Assumption,
    Claim,
    Observation,
    Outcome,
    Reason,
    Status,
    Stretch,
    Witness,
    most_claimable,
    stretches_in,
)

_MAY_CAUSE_FAILURES = (Assumed.DROPPED_FLAG, Assumed.DROPPED_STEP)


@dataclass(frozen=True)
class Evidence:
    timeline: tuple[Observation, ...]  # Oldest first. The last is the latest build's.
    witness: Witness | None = None
    assumptions: tuple[Assumption, ...] = ()
    reporters_builds: tuple[str, ...] = ()  # Those of the report's time. Empty if the history has none.
    seen_later: str = ""  # Who saw the bug on a build at least as new as the one that ends the failures.
    still_failing: tuple[
        tuple[str, Observation], ...
    ] = ()  # Other reproducers, by origin, on the latest build.
    is_too_rare: bool = False  # The bug is so flaky that passes prove nothing.


@dataclass(frozen=True)
class Ruling:
    status: Status
    reason: Reason | None = None
    explanation: str = ""
    asks: tuple[Ask, ...] = ()
    stretches: tuple[Stretch[str], ...] = ()
    reported: Stretch[str] | None = None  # The witness's.


def rule(evidence: Evidence) -> Ruling:
    """Adding an assumption never strengthens the claim.

    - `reproduces`: there is a witness, and the latest build fails.
    - `fixed`, `changed`: there is a witness, the latest build passes or fails otherwise, no one saw the
      bug on a build as new as the first that does so, and no other reproducer still fails.
    - `not-reproduced`: there is no witness, the builds of the report's time and the latest pass, and no
      assumption could hide the bug.
    - `inconclusive`: anything else, with the reason and no range.
    """
    latest, witness = evidence.timeline[-1], evidence.witness
    allowed = most_claimable(evidence.assumptions, witness.is_strong) if witness else Claim.NOTHING
    if witness is None or allowed is Claim.NOTHING:
        return _without_witness(evidence)
    if latest.outcome is Outcome.FAIL:
        return _with_ranges(Status.REPRODUCES, evidence, witness, allowed)
    seen = f"It fails as reported on {witness.build}"
    if latest.outcome is Outcome.SKIP:
        doubt = " If the input is invalid, that may be the fix." if latest.unknown_syntax else ""
        return _skipped(latest, f"{seen}. ", doubt)
    if allowed < Claim.FIXED:
        limiting = min(evidence.assumptions, key=lambda each: most_claimable([each], witness.is_strong))
        return _assumed([limiting], f"{seen} and not on {latest.build}, which does not show a fix.")
    if evidence.is_too_rare:
        return _inconclusive(Reason.FLAKY, "It fails too rarely for a passing build to prove anything.")
    if evidence.seen_later:
        return _inconclusive(
            Reason.SEEN_ON_NEWER_BUILD, f"{seen} and not on {latest.build}, but {evidence.seen_later}."
        )
    for origin, other in evidence.still_failing:
        still = f"the program in {origin} still goes wrong there: {other.detail}"
        return _inconclusive(Reason.OTHER_FAILURE, f"{seen} and not on {latest.build}, but {still}.")
    dropped = [each for each in evidence.assumptions if each.code in _MAY_CAUSE_FAILURES]
    if latest.outcome is not Outcome.PASS and dropped:
        return _assumed(dropped, f"{seen}. {latest.build} fails in another way, which may be our doing.")
    status = Status.FIXED if latest.outcome is Outcome.PASS else Status.CHANGED
    return _with_ranges(status, evidence, witness, allowed)


def _with_ranges(status: Status, evidence: Evidence, witness: Witness, allowed: Claim) -> Ruling:
    order = [seen.build for seen in evidence.timeline]
    stretches = stretches_in((seen.build, seen.outcome) for seen in evidence.timeline)
    if evidence.is_too_rare:
        return Ruling(status)
    if allowed < Claim.FIXED:  # Then no stretch can be said to have ended.
        return Ruling(status, stretches=(stretches[-1],), reported=stretches[-1])
    reported = next(each for each in stretches if order.index(witness.build) <= order.index(each.last))
    return Ruling(status, stretches=tuple(stretches), reported=reported)


def _without_witness(evidence: Evidence) -> Ruling:
    latest = evidence.timeline[-1]
    theirs = [seen for seen in evidence.timeline if seen.build in evidence.reporters_builds]
    hiding = [each for each in evidence.assumptions if COSTS[each.code].hides]
    unseen = "No run shows the reported failure."
    if unsupported := [each for each in hiding if COSTS[each.code].reason is Reason.UNSUPPORTED_TOOL]:
        return _assumed(unsupported, unseen)
    for seen in (latest, *theirs):
        if seen.outcome is Outcome.SKIP:
            ruling = _skipped(seen, f"{unseen} ")
        elif seen.outcome is not Outcome.PASS:
            ruling = _inconclusive(
                Reason.OTHER_FAILURE, f"{unseen} {seen.build} fails in another way: {seen.detail}."
            )
        else:
            continue
        is_derived = any(COSTS[each.code].reason is Reason.DERIVED_IR for each in hiding)
        reason = Reason.DERIVED_IR if is_derived else ruling.reason
        return replace(ruling, reason=reason, asks=tuple(dict.fromkeys([*_asks(hiding), *ruling.asks])))
    if hiding:
        return _assumed(hiding, f"{unseen} An assumption may be why.")
    if not theirs:
        explanation = f"{unseen} But no build here is of the report's time."
        return _inconclusive(Reason.NO_BUILD_OF_ITS_TIME, explanation)
    return Ruling(Status.NOT_REPRODUCED)


def _skipped(seen: Observation, before: str, after: str = "") -> Ruling:
    if seen.unknown_syntax:
        explanation = f"{before}{seen.build} {seen.detail}, and no rule translates it.{after}"
        return _inconclusive(Reason.UNKNOWN_SYNTAX, explanation)
    ruling = _inconclusive(seen.reason or Reason.NOT_RUNNABLE, f"{before}On {seen.build}: {seen.detail}.")
    return replace(ruling, asks=(Ask.EXPECTED_VALUES,)) if seen.reason is Reason.NO_RIGHT_ANSWER else ruling


def _assumed(assumptions: list[Assumption], explanation: str) -> Ruling:
    """Names the assumption that has a reason of its own, if there is one."""
    first = min(assumptions, key=lambda each: COSTS[each.code].reason is Reason.ASSUMPTION)
    return Ruling(
        Status.INCONCLUSIVE, COSTS[first.code].reason, f"{explanation} {first.text}", _asks(assumptions)
    )


def _asks(assumptions: list[Assumption]) -> tuple[Ask, ...]:
    return tuple(dict.fromkeys(ask for each in assumptions if (ask := COSTS[each.code].ask)))


def _inconclusive(reason: Reason, explanation: str) -> Ruling:
    return Ruling(Status.INCONCLUSIVE, reason, explanation)
