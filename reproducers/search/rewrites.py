"""Checks that a build passes because the bug is gone, and not because a lossy rewrite took it out."""

from contextlib import suppress

from reproducers.builds.model import Build
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.model import Observation, Outcome, OutOfTime, Reason, stretches_in

Entry = tuple[Build, Observation]


def without_unproven_passes(evaluator: CompileEvaluator, tried: list[Entry], seconds: float) -> list[Entry]:
    """Makes a skip of each run at the end of a failing stretch whose lossy form was never seen to fail."""
    outcomes = [seen.outcome for _, seen in tried]
    stretches = stretches_in(enumerate(outcomes))
    ends = [
        pair for each in stretches for pair in (each.fixed, each.introduced and each.introduced[::-1]) if pair
    ]
    if stretches and outcomes[-1] is Outcome.OTHER:
        ends.append((stretches[-1].last, len(tried) - 1))
    failing = [set(seen.rewrites) for _, seen in tried if seen.outcome is Outcome.FAIL]
    for bad, good in ends:
        lossy = {rewrite for rewrite in tried[good][1].rewrites if rewrite.lossy}
        if any(lossy <= rewrites for rewrites in failing) or _form_fails(
            evaluator, tried[good], tried[bad][0], seconds
        ):
            continue
        summary = min(rewrite.summary for rewrite in lossy)
        detail = f"needs a lossy rewrite ({summary}), and that form was not seen to fail"
        doubted = [
            (build, seen.skipped(Reason.LOSSY_REWRITE, detail))
            if seen.outcome in (Outcome.PASS, Outcome.OTHER) and lossy <= set(seen.rewrites)
            else (build, seen)
            for build, seen in tried
        ]
        return without_unproven_passes(evaluator, doubted, seconds)
    return tried


def _form_fails(evaluator: CompileEvaluator, passing: Entry, failing: Build, seconds: float) -> bool:
    """Whether the passing build's form fails on the failing build, in its own spelling if need be."""
    session = evaluator.session
    form = session.translate(evaluator.reading, passing[0].version)
    respelt = session.translate_text(form.ir, form.commands, failing.version)
    lossy = {rewrite.rule for rewrite in passing[1].rewrites if rewrite.lossy}
    is_undone = not lossy.isdisjoint(rewrite.rule for rewrite in respelt.rewrites)
    with suppress(OutOfTime):
        return (
            evaluator.evaluate_form(failing, form if is_undone else respelt, seconds=seconds).outcome
            is Outcome.FAIL
        )
    return False
