"""Shrinks a failing reproducer while it fails in the same way, and writes it as a lit test."""

import time
from collections.abc import Iterator

from reproducers.model import InputError, Kind
from reproducers.reduce import edits, lit, tree
from reproducers.reduce.controls import Control, controls
from reproducers.reduce.isolation import isolate
from reproducers.reduce.shrink import shrink
from reproducers.reduce.simplify import simplified
from reproducers.reduce.trial import Case, Trial
from reproducers.reduce.values import entry_function
from reproducers.search.failure import Failure


def reduce(failure: Failure, seconds: float) -> str:
    """Works in the failing build's own generic form. Raises InputError if no test could be confirmed."""
    trial = Trial(failure, time.monotonic() + seconds)
    whole = trial.case(trial.root)
    if whole is None:
        raise InputError("This cannot be reduced: no inputs could be made for it.")
    control = next((each for each in controls(trial) if each.passes(whole)), None)
    if control is None and trial.whole.kind is Kind.WRONG_RESULT:
        raise InputError(
            "This cannot be reduced: no build or backend shows what a smaller program should give."
        )
    steps = [(trial.root, whole), *_steps(trial, control)]
    ending = "." if trial.has_time else ", when the time ran out."
    for root, case in reversed(steps):
        summary = f"Reduced from {tree.size(trial.program.root)} ops to {tree.size(root)}{ending}"
        if test := lit.write(trial, case, control, summary):
            return test
    raise InputError("No test could be written: run as a plain command, it does not fail in the same way.")


def _steps(trial: Trial, control: Control | None) -> Iterator[tuple[tree.Op, Case]]:
    """Ever smaller cases. The control is costly on a large program, so it is first asked of a small one."""
    root = isolate(trial) if trial.whole.kind is not Kind.WRONG_RESULT or trial.executes else None
    case = root and trial.case(root)
    if control:
        trial.must_pass = control.passes
        if not (case and control.passes(case)):  # It slipped into another bug on the way.
            root = isolate(trial)
    if root is None:
        return
    for smaller in (root, _with_fewer_results(trial, shrink(root, trial.first_failing))):
        if case := trial.case(smaller):
            yield smaller, case
    if case:
        yield smaller, simplified(case, lambda cases: trial.first(cases, trial.holds))


def _with_fewer_results(trial: Trial, root: tree.Op) -> tree.Op:
    function = entry_function(root)
    returned = (
        function.blocks[0].ops[-1].operands if function is not root and len(function.blocks) == 1 else ()
    )
    alone = (edits.returning(root, function, [value]) for value in returned if len(returned) > 1)
    return trial.first_failing(alone) or root
