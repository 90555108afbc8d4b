"""The policy: what may be claimed from what was seen. When in doubt, it claims less."""

from collections.abc import Callable
from dataclasses import dataclass

from reproducers.model import Observation, Outcome, Reason, Status


@dataclass(frozen=True)
class Facts:
    latest: Observation
    has_failed: bool  # Some build failed as reported.
    is_derived: bool = False
    is_supported: bool = True
    is_translated_dump: bool = False  # The IR comes from inside an older compiler.
    stand_in: str = ""  # Says so when the runs were not on the hardware that the report is about.
    passes_before_report: str = ""  # A build that ends the failures and that the reporter had already.
    unproven_rewrite: Callable[[], str] = lambda: ""  # A lossy one that was never seen to fail.


@dataclass(frozen=True)
class Ruling:
    status: Status
    reason: Reason | None = None
    explanation: str = ""


def rule(facts: Facts) -> Ruling:
    latest = facts.latest
    if latest.outcome is Outcome.FAIL:
        return Ruling(Status.REPRODUCES)
    if latest.outcome is Outcome.SKIP:
        if latest.unknown_syntax:
            doubt = " If the input is invalid, that may be the fix." if facts.has_failed else ""
            refusal = f"{latest.build} {latest.detail}, and no rule translates it."
            return _inconclusive(Reason.UNKNOWN_SYNTAX, refusal + doubt)
        return _inconclusive(Reason.NOT_RUNNABLE, f"On {latest.build}, {latest.detail}.")
    if facts.is_derived:
        seen = "fails as reported on older builds only" if facts.has_failed else "never failed as reported"
        return _inconclusive(
            Reason.DERIVED_IR,
            f"Only IR derived from the log could be run. It {seen}, and it stands for a larger program.",
        )
    if not facts.has_failed:
        return _never_failed(facts)
    return _doubt_about_the_end(facts) or Ruling(
        Status.FIXED if latest.outcome is Outcome.PASS else Status.CHANGED
    )


def _never_failed(facts: Facts) -> Ruling:
    if facts.latest.outcome is Outcome.OTHER:
        return _inconclusive(
            Reason.OTHER_FAILURE,
            f"No build tried fails as reported, and {facts.latest.build} fails in another way.",
        )
    if facts.stand_in:
        return Ruling(Status.NOT_REPRODUCED, Reason.HARDWARE, facts.stand_in)
    return Ruling(Status.NOT_REPRODUCED)


def _doubt_about_the_end(facts: Facts) -> Ruling | None:
    if not facts.is_supported:
        return _inconclusive(Reason.FLAKY, "It fails too rarely for a passing build to prove anything.")
    if facts.stand_in:
        return _inconclusive(Reason.HARDWARE, facts.stand_in)
    if facts.passes_before_report:
        return _inconclusive(
            Reason.OTHER_FAILURE,
            f"Older builds fail like this, but {facts.passes_before_report} passes and predates the report, "
            "so the reporter saw something else.",
        )
    if facts.is_translated_dump and facts.latest.outcome is Outcome.OTHER:
        return _inconclusive(
            Reason.OTHER_FAILURE,
            f"{facts.latest.build} fails in another way, perhaps only because the IR is an old dump.",
        )
    if rewrite := facts.unproven_rewrite():
        return _inconclusive(
            Reason.LOSSY_REWRITE,
            f"{facts.latest.build} needs a lossy rewrite ({rewrite}), and that form was not seen to fail.",
        )
    return None


def _inconclusive(reason: Reason, explanation: str) -> Ruling:
    return Ruling(Status.INCONCLUSIVE, reason, explanation)
