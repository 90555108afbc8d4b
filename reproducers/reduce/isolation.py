"""Finds the few ops that a failure needs, starting where the evidence points."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from reproducers.evaluate.compiler import INPUT
from reproducers.evaluate.execution import tensors
from reproducers.reduce import edits
from reproducers.reduce.shrink import around, minimise, shrink
from reproducers.reduce.tree import Op
from reproducers.reduce.trial import Trial
from reproducers.reduce.values import entry_function

MOST_ERRORS = 3  # Places of errors, or wrong results, that are tried before the program is halved.
MOST_BYSTANDERS = 4
_ERROR = re.compile(r"^(.*?):(\d+):\d+: error: (.*)", re.MULTILINE)


def isolate(trial: Trial, is_rough: bool = False) -> Op | None:
    """None if no part was seen to fail. Constants and the like stay with their users.

    Large weights are first tried as arguments, since reading them takes most of the time of a part.
    `is_rough` is content with the neighbourhood of the op that a diagnostic names.
    """
    if trial.is_about_values:
        return _of_values(trial)
    lines = [line for line, _ in errors(trial)[:MOST_ERRORS]]
    heavy = trial.program.heavy_constants() if lines else ()
    starts = [edits.without(trial.root, heavy), trial.root] if heavy else [trial.root]
    nearby = (root for line in lines for whole in starts for root in around(whole, line))
    start = trial.first_failing(nearby)
    if start and is_rough:
        return start
    smallest = shrink(start or trial.root, trial.first_failing, keeps_support=True)
    return smallest if smallest is not trial.root or trial.first_failing([smallest]) else None


def errors(trial: Trial) -> list[tuple[int, str]]:
    """The line and text of each error of the whole program, those most like the reported one first."""
    if trial.executes or not trial.failure.seen.signature:
        return []
    form = trial.session.translate(trial.whole, trial.build.version)
    log = trial.compiler.run(form.commands[0], form.ir.encode()).stderr
    found = [(int(line), text) for file, line, text in _ERROR.findall(log) if file == INPUT]
    reported = re.search(
        r"(?::(\d+):\d+: )?error: (.*)", trial.whole.symptom.log if trial.whole.symptom else ""
    )

    def likeness(error: tuple[int, str]) -> tuple[bool, int, float]:
        if reported is None:
            return False, 0, 0
        numbers = set(re.findall(r"\d+", error[1][:300])) & set(re.findall(r"\d+", reported[2][:300]))
        ratio = SequenceMatcher(None, error[1][:300], reported[2][:300]).ratio()
        return str(error[0]) == reported[1], len(numbers) * (ratio > 0.5), round(ratio, 1)

    ranked = sorted(found, key=likeness, reverse=True)
    return [error for at, error in enumerate(ranked) if error[0] not in (line for line, _ in ranked[:at])]


def _of_values(trial: Trial) -> Op | None:
    """Cutting a program stores values that it would have kept in registers, which can meet another bug.
    So an op counts only if the program's wrong results change when that op is given its right result."""
    root = trial.root
    for _ in range(MOST_BYSTANDERS):
        start = trial.first_failing(_behind_wrong_results(trial, root))
        smallest = minimise(start or root, 1, trial.first_failing, is_failing=start is not None)
        if start is None and smallest is root:
            return None
        rest = edits.without(root, {op.id for op in edits.removable(smallest, 1) if not edits.is_support(op)})
        if not _is_as_wrong(trial, root, rest):
            return smallest
        root = rest
    return None


def _behind_wrong_results(trial: Trial, root: Op) -> Iterator[Op]:
    """For each wrong result, only the ops that it depends on. Last, the whole."""
    function, case = entry_function(root), trial.case(root)
    if case is None or len(function.blocks) != 1:
        return
    *ops, end = function.blocks[0].ops
    wrong = [
        value for value, is_wrong in zip(end.operands, trial.wrong_results(case), strict=False) if is_wrong
    ]
    for value in wrong[:MOST_ERRORS]:
        needed = edits.producers(ops, [value], lambda _: True)
        if len(needed) < len(ops):
            yield edits.keeping(root, ops, needed)
    yield from [root] if wrong else []


def _is_as_wrong(trial: Trial, root: Op, rest: Op) -> bool:
    """Whether `rest` gives each wrong result of `root`, value for value."""
    before, after = trial.case(root), trial.case(rest)
    if before is None or after is None:
        return False
    returned = [entry_function(each).blocks[-1].ops[-1].operands for each in (root, rest)]
    old = list(zip(returned[0], trial.results(before), trial.wrong_results(before), strict=False))
    wrong = [(value, result) for value, result, is_wrong in old if is_wrong and result]
    if not wrong or any(value not in returned[1] for value, _ in wrong):
        return False
    new = dict(zip(returned[1], trial.results(after), strict=False))
    return all((other := new.get(value)) and tensors.agree(other, result) for value, result in wrong)
