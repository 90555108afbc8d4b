"""Joins IR with its commands, symptom, inputs and expected values."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reproducers.extract import symptoms
from reproducers.extract.claims import Label
from reproducers.extract.expectations import Shown, by_result, given_inputs
from reproducers.extract.functions import Function, read_functions
from reproducers.extract.lit import without_pipeline
from reproducers.extract.mentions import Mention
from reproducers.extract.options import INPUTS, RUNNERS
from reproducers.extract.plans import Plan, Planner
from reproducers.extract.reading import Reading
from reproducers.extract.sources import Source
from reproducers.model import Command, Expectation, Kind, Reproducer, Stage, Symptom

_FUNCTION = ("function", "entry_function")


def build_candidate(
    source: Source,
    sources: Sequence[Source],
    reading: Reading,
    mentions: Sequence[Mention],
    planner: Planner,
    reported: Symptom | None,
) -> Reproducer:
    plan = planner.plan(source)
    symptom = _symptom(source, plan, reading, planner, reported) if reported else None
    if symptom and symptom.stage is Stage.RUN:
        plan = planner.with_run(plan, source)
    is_loose = bool(source.as_written) and plan.commands[0].tool == "mlir-opt"
    candidate = Reproducer(
        ir=without_pipeline(source.as_written if is_loose else source.ir),
        commands=plan.commands,
        symptom=symptom,
        origin=source.origin,
        bytecode=source.bytecode,
        derived=source.is_derived,
        notes=(*(() if is_loose else source.notes), *plan.notes),
    )
    shown = Shown(reading, source, plan, mentions, sources)
    if plan.commands[-1].tool in RUNNERS:
        return _with_values(candidate, shown, reading)
    is_wrong = symptom and symptom.kind is Kind.WRONG_RESULT
    return replace(candidate, expectation=shown.text()) if is_wrong else candidate


def _symptom(source: Source, plan: Plan, reading: Reading, planner: Planner, reported: Symptom) -> Symptom:
    """The log that stands with this program, where it is of the reported kind, else the thread's."""
    near = [piece for piece in reading.pieces[source.index :][:200] if piece.post == source.post]
    is_later = source.post > 0 or any(
        piece.role is reading.pieces[source.index].role
        for piece in reading.pieces[: source.index]
        if piece.shape is reading.pieces[source.index].shape
    )
    own = planner.outcome(plan.mention) if plan.mention and plan.mention.post == source.post else None
    own = (own or symptoms.symptom_in_logs(near)) if is_later and not source.is_derived else None
    symptom = own if own and own.kind is reported.kind else reported
    return symptoms.settle(symptom, reading, plan.has_passes, plan.runs)


def _with_values(candidate: Reproducer, shown: Shown, reading: Reading) -> Reproducer:
    """Keeps inputs only if all are known, and expected values only with the inputs that they are for."""
    *compiling, run = candidate.commands
    functions = read_functions(candidate.ir)
    names = [name for option in _FUNCTION for name in run.values(option)]
    function = next((function for function in functions if function.name in names), None)
    if not function and functions:
        run = run.without(*_FUNCTION)
        function = next((function for function in functions if function.name == "main"), functions[0])
    claims = shown.claims()
    expected = tuple(
        value if value not in ("", "(ignored)") else None for value in run.values("expected_output")
    )
    inputs = [value for option in INPUTS for value in run.values(option)]
    run, notes = run.without("expected_output"), candidate.notes
    if inputs and not _are_usable(inputs, function, reading):
        run, inputs = run.without(*INPUTS), []
        notes = (*notes, "The inputs that the thread names are missing or do not fit, so they were not used.")
    elif not inputs and function:
        inputs = given_inputs(claims, function)
        run = run.plus(*(f"--input={value}" for value in inputs))
    expectation = Expectation()
    if inputs or not function or not function.arguments:
        expected = expected if all(_is_known(value or "", reading) for value in expected) else ()
        is_wrong = bool(candidate.symptom and candidate.symptom.kind is Kind.WRONG_RESULT)
        wrong = by_result(claims, (Label.WRONG, Label.SHOWN), function) if is_wrong else ()
        right = expected or (by_result(claims, (Label.RIGHT,), function) if is_wrong else ())
        expectation = Expectation(right if right != wrong else (), wrong)
    used = {value.partition("@")[2] for value in (*inputs, *filter(None, expectation.values))}
    files = {name: content for name, content in reading.files.items() if name in used}
    return replace(
        candidate,
        commands=(*compiling, Command(run.tool, run.args)),
        expectation=expectation,
        files=files,
        notes=notes,
    )


def _are_usable(inputs: Sequence[str], function: Function | None, reading: Reading) -> bool:
    if function and len(inputs) != len(function.arguments) and not any("@" in value for value in inputs):
        return False
    for value, argument in zip(inputs, function.arguments if function else (), strict=False):
        shape = re.match(r"((?:\d{1,12}x)+)[a-z]", value)
        if shape and argument.dims is not None and tuple(map(int, shape[1].split("x")[:-1])) != argument.dims:
            return False
    return all(_is_known(value, reading) for value in inputs)


def _is_known(value: str, reading: Reading) -> bool:
    if "@" in value:
        return value.partition("@")[2] in reading.files
    return not re.search(r"\.\.\.|…|\$", value)
