"""What changed for one reproducer from one build to another."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum

from reproducers.builds.model import Build
from reproducers.compare.reproducer import Reproducer
from reproducers.model import Assumption, Claim, Observation, Outcome, Reason, Verdict, most_claimable

# A verdict with one of these has seen the reproducer pass, and something else that says the bug is there.
_NOT_A_FIX = (Reason.OTHER_FAILURE, Reason.SEEN_ON_NEWER_BUILD)


class Change(StrEnum):
    BROKEN = "broken"
    FIXED = "fixed"
    UNDECIDED = "undecided"  # The builds differ, but not by a pass and the reported failure.
    UNCHANGED = "unchanged"
    SKIPPED = "skipped"  # Neither build can judge it.


@dataclass(frozen=True)
class Difference:
    change: Change
    base: Observation | None = None
    new: Observation | None = None
    note: str = ""  # A sentence on why nothing is claimed, where the two runs do not say.
    assumptions: tuple[Assumption, ...] = ()


def difference(reproducer: Reproducer, verdict: Verdict, base: Build, new: Build) -> Difference:
    """`verdict` is the issue's standing one, and has a witness."""
    with ThreadPoolExecutor(2) as pool:
        before, after = pool.map(reproducer.run, (base, new))
    outcomes = before.outcome, after.outcome
    if outcomes == (Outcome.PASS, Outcome.FAIL):
        after, before = reproducer.confirm(new, base)
    elif outcomes == (Outcome.FAIL, Outcome.PASS):
        before, after = reproducer.confirm(base, new)
    elif outcomes == (Outcome.PASS, Outcome.PASS) and reproducer.is_flaky:
        before, after = reproducer.judge(base), reproducer.judge(new)
    elif before.outcome is not after.outcome and Outcome.SKIP not in outcomes:
        before, after = reproducer.run(base, attempt=1), reproducer.run(new, attempt=1)
        if (before.outcome, after.outcome) != outcomes:
            return Difference(Change.UNDECIDED, before, after, "A repeat gave another outcome.")
    assumptions = tuple(dict.fromkeys([*reproducer.assumptions, *before.assumptions, *after.assumptions]))
    change = _change(before, after)
    doubt = _doubt(change, assumptions, verdict)
    return Difference(Change.UNDECIDED if doubt else change, before, after, doubt, assumptions)


def _change(before: Observation, after: Observation) -> Change:
    if before.outcome is after.outcome:
        return Change.SKIPPED if before.outcome is Outcome.SKIP else Change.UNCHANGED
    changes = {(Outcome.PASS, Outcome.FAIL): Change.BROKEN, (Outcome.FAIL, Outcome.PASS): Change.FIXED}
    return changes.get((before.outcome, after.outcome), Change.UNDECIDED)


def _doubt(change: Change, assumptions: tuple[Assumption, ...], verdict: Verdict) -> str:
    """What keeps a pass and a failure from being claimed as that change."""
    needed = {Change.BROKEN: Claim.FAILING, Change.FIXED: Claim.FIXED}.get(change, Claim.NOTHING)
    is_strong = bool(verdict.witness and verdict.witness.is_strong)
    limiting = [each.text for each in assumptions if most_claimable([each], is_strong) < needed]
    if (
        change is Change.FIXED
        and verdict.reason in _NOT_A_FIX
        and verdict.timeline[-1].outcome is Outcome.PASS
    ):
        limiting.append(verdict.explanation)
    return next(iter(limiting), "")
