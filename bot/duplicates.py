"""Likely duplicates: issues with the same signature and a compatible history."""

from sqlalchemy import Engine

from db.duplicates import with_signature
from reproducers.model import Duplicate, Kind, Outcome, Thread, Verdict

SHOWN = 5
CONSIDERED = 50


def find(engine: Engine, thread: Thread, verdict: Verdict) -> tuple[Duplicate, ...]:
    """Only a signature that unrelated bugs do not share has duplicates."""
    # Only some builds have symbols, so one crash has several signatures, and any may be the stored one.
    seen = (observation.signature for observation in verdict.timeline if observation.outcome is Outcome.FAIL)
    ids = {signature.id for signature in (verdict.signature, *seen) if signature and signature.specific}
    if not ids:
        return ()
    found = [
        Duplicate(other.key, other.title, reason)
        for other in with_signature(engine, ids, thread, CONSIDERED)
        if (reason := evidence(verdict, other.verdict))
    ]
    return tuple(found[:SHOWN])


def evidence(ours: Verdict, theirs: Verdict) -> str:
    """Why two verdicts with one signature are likely one bug, or "" if their histories say otherwise."""
    if ours.toolchain != theirs.toolchain:
        return ""
    failing, their_failing = _failing(ours), _failing(theirs)
    shared = [build for build in ours.builds if build in failing and build in their_failing]
    conflicts = (failing & _passing(theirs)) | (their_failing & _passing(ours))
    if not shared:
        # Without a log, a signature says only that the programs are alike.
        has_log = ours.kind not in (Kind.HANG, Kind.WRONG_RESULT)
        is_unobserved = not (failing and their_failing)
        return (
            "same error as quoted; only one or neither was reproduced"
            if has_log and is_unobserved and not conflicts
            else ""
        )
    # Other shapes may meet a bug sooner or later, but a fix for only one of them shows two bugs.
    if not conflicts.isdisjoint(ours.builds[ours.builds.index(shared[0]) :]):
        return ""
    facts = [f"same signature; both fail on {shared[0]}"]
    for name, edge, their_edge in (
        ("broke", ours.introduced, theirs.introduced),
        ("were fixed", ours.fixed, theirs.fixed),
    ):
        if edge and edge == their_edge:
            facts.append(f"both {name} between {edge[0]} and {edge[1]}")
    if ours.live and theirs.live:
        facts.append("both still fail")
    return "; ".join(facts)


def _failing(verdict: Verdict) -> set[str]:
    """The builds seen to fail, and those between two of them that the search did not try."""
    builds = verdict.builds
    outcomes = {observation.build: observation.outcome for observation in verdict.timeline}
    within = {
        build
        for stretch in verdict.stretches
        if stretch.first in builds and stretch.last in builds
        for build in builds[builds.index(stretch.first) : builds.index(stretch.last)]
    }
    return (within - outcomes.keys()) | {build for build in outcomes if outcomes[build] is Outcome.FAIL}


def _passing(verdict: Verdict) -> set[str]:
    return {observation.build for observation in verdict.timeline if observation.outcome is Outcome.PASS}
