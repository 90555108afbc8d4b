"""Names the op and the dispatch at which a program goes wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from reproducers.evaluate.compiler import INPUT, compiler_commands
from reproducers.evaluate.evaluator import compiles_module
from reproducers.evaluate.execution import inputs
from reproducers.model import Kind
from reproducers.reduce import edits, isolation, tree
from reproducers.reduce.tree import Op
from reproducers.reduce.trial import Case, Trial

MOST_OPS = 8  # A failure that needs more of them is no one op's.
_PLAIN_PROGRAM = """func.func @main(%a: tensor<4xf32>) -> tensor<4xf32> {
  %b = arith.addf %a, %a : tensor<4xf32>
  return %b : tensor<4xf32>
}"""
_NO_ROUNDING = "That is no rounding: the reference changes far less when the inputs' last bits change."
_DISPATCH = r"[\w$]*dispatch_\d+\w*"


@dataclass(frozen=True)
class Place:
    part: Case | None = None  # The smallest that was seen to fail.
    op: Op | None = None
    line: int | None = None
    dispatch: str | None = None
    evidence: tuple[str, ...] = ()
    partners: tuple[str, ...] = ()  # The other ops that the failure needs, each with its line.


def locate(trial: Trial) -> Place:
    """An op is named only if it was seen to fail apart from the rest, and a plain program was not."""
    if not trial.is_about_values and trial.whole.kind is not Kind.WRONG_RESULT and _any_program_fails(trial):
        return Place(
            _plain(trial),
            evidence=("A program of one addition fails in the same way, so no op is to blame.",),
        )
    root = isolation.isolate(trial)
    if root is None:
        return Place(evidence=tuple(_why_none(trial)))
    ops = list(_working_ops(root))
    if not 0 < len(ops) <= (MOST_OPS if trial.whole.kind is not Kind.WRONG_RESULT or trial.executes else 1):
        return Place(trial.case(root), evidence=(f"It fails with {tree.size(root)} of its ops left.",))
    errors = isolation.errors(trial)
    blamed = (inner for line, _ in errors for op in ops for inner in op.walk() if inner.line == line)
    op = next(blamed, ops[-1])
    others = tuple(f"{each.title} (line {_line(trial, each)})" for each in ops if op not in each.walk())
    company = f"with only {', '.join(others)}" if others else "alone"
    part = trial.case(root)
    evidence: tuple[str, ...]
    if trial.is_about_values and trial.reference:
        source = f"the {trial.reference.title} backend of {trial.reference.build.name}"
        seen = f"Run {company}, {op.title} differs from {source}, though both get the same inputs."
        is_nudged = part and any(inputs.nudged(each) is not each for each in part.inputs)
        evidence = (seen, _NO_ROUNDING) if is_nudged else (seen,)
    else:
        evidence = (f"Taken {company}, {op.title} fails in the same way.",)
    dispatch = _named_in(errors, op) or (_dispatch_of(trial, op) if trial.has_time else None)
    return Place(part, op, _line(trial, op), dispatch, evidence, others)


def _plain(trial: Trial) -> Case:
    given = ("4xf32=1",) * trial.executes
    return Case(_PLAIN_PROGRAM, trial.commands, "main" * trial.executes, given)


def _any_program_fails(trial: Trial) -> bool:
    return trial.whole.kind is not Kind.HANG and trial.is_alike(trial.observe(_plain(trial), trial.build))


def _why_none(trial: Trial) -> Iterator[str]:
    whole = trial.case(trial.root)
    if (
        trial.is_about_values
        and trial.has_time
        and whole
        and (wrong := trial.wrong_results(whole))
        and not any(wrong)
    ):
        yield (
            "No op gives wrong values from right inputs, and the reference itself changes as much when the "
            "inputs change in their last bits. The difference looks like rounding that grows."
        )


def _working_ops(op: Op, in_function: bool = False) -> Iterator[Op]:
    """The innermost ops that are no mere support. A structured op counts as one, whatever its body holds."""
    for inner in edits.removable(op, 0):
        is_whole = inner.name.startswith(("linalg.", "stablehlo.", "mhlo.", "iree_linalg_ext."))
        nested = [] if is_whole else list(_working_ops(inner, in_function or inner.is_function))
        yield from nested or [inner] * (in_function and not edits.is_support(inner))


def _line(trial: Trial, op: Op) -> int | None:
    """In the reporter's text, which rewrites may have made longer or shorter."""
    theirs, ours = trial.failure.candidate.given.ir.splitlines(), trial.whole.ir.splitlines()
    if not op.line or not theirs or len(theirs) == len(ours):
        return op.line or None
    ours, theirs = ([line[:200].strip() for line in text] for text in (ours, theirs))
    changes = SequenceMatcher(None, ours, theirs).get_opcodes()
    _, start, _, first, last = next(each for each in changes if each[1] < op.line <= each[2])
    return min(first + op.line - start, max(last, 1))


def _named_in(errors: list[tuple[int, str]], op: Op) -> str | None:
    names = (re.search(_DISPATCH, text) for line, text in errors if line == op.line)
    return next((name[0] for name in names if name), None)


def _dispatch_of(trial: Trial, op: Op) -> str | None:
    """The first dispatch of the whole program that holds something of the op's line."""
    commands = compiler_commands(trial.session.translate(trial.whole, trial.build.version).commands)
    if len(commands) > 1 or not compiles_module(trial.whole):
        return None
    printing = "--mlir-print-debuginfo", "--mlir-print-local-scope", "--mlir-elide-elementsattrs-if-larger=8"
    run = replace(trial.compiler, seconds=trial.failure.seconds).run(
        commands[0].plus("--compile-to=flow", *printing), trial.whole.ir.encode()
    )
    lines = "|".join(map(str, {inner.line for inner in op.walk() if inner.line}))
    is_of_op = re.compile(rf'"{INPUT}":(?:{lines}):').search
    inside, holders, callers = "", [], []
    for line in run.output.decode(errors="replace").splitlines():
        if function := re.match(r' *\w+\.func (?:\w+ )?@"?([\w$]+)', line):
            inside = function[1] if re.fullmatch(_DISPATCH, function[1]) else ""
        elif (
            inside
            and is_of_op(line)
            and not re.search(r"constant|\.empty|\.fill|dispatch\.|^ *}? ?loc\(|return", line)
        ):
            holders.append(inside)
        elif is_of_op(line) and (call := re.search(rf'flow\.dispatch .*?::@"?({_DISPATCH})', line)):
            callers.append(call[1])  # Equal dispatches are merged, and keep the lines of only one.
    return next(iter(holders or callers), None)
