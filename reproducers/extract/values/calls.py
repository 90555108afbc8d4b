"""Gives a run its inputs and expected values, checked against the function that it calls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reproducers.extract.commands.options import INPUTS
from reproducers.extract.ir.functions import Function, ValueType, read_functions
from reproducers.extract.values.claims import Claim, numbers_in
from reproducers.extract.values.labels import Label
from reproducers.model import Expectation, Kind, Reproducer

_FUNCTION = ("function", "entry_function")
_UNUSABLE = "The inputs that the thread names are missing or do not fit, so they were not used."


def with_values(candidate: Reproducer, claims: Sequence[Claim], files: Mapping[str, bytes]) -> Reproducer:
    """Keeps inputs only if all are known, and expected values only with the inputs that they are for."""
    *compiling, run = candidate.commands
    functions = {function.name: function for function in read_functions(candidate.ir)}
    named = [name for option in _FUNCTION for name in run.values(option) if name in functions]
    function = next((functions[name] for name in (*named, "main", *functions) if name in functions), None)
    run = run.without(*_FUNCTION) if functions and not named else run
    inputs, notes = [value for option in INPUTS for value in run.values(option)], candidate.notes
    if inputs and not (all(_is_known(value, files) for value in inputs) and _suit(inputs, function)):
        run, inputs, notes = run.without(*INPUTS), [], (*notes, _UNUSABLE)
    elif not inputs and function:
        inputs = _given_inputs(claims, function)
        run = run.plus(*(f"--input={value}" for value in inputs))
    expectation = Expectation()
    if inputs or not function or not function.arguments:
        is_about_values = candidate.symptom and candidate.symptom.kind is Kind.WRONG_RESULT
        given = [_floats(numbers_in(value.rpartition("=")[2])) for value in inputs]
        said = [
            claim
            for claim in claims
            if is_about_values and (not claim.given or _floats(claim.given) in given)
        ]
        expectation = _expectation(run.values("expected_output"), said, function, files)
    used = {value.partition("@")[2] for value in (*inputs, *filter(None, expectation.values))}
    return replace(
        candidate,
        commands=(*compiling, run.without("expected_output")),
        expectation=expectation,
        files={name: content for name, content in files.items() if name in used},
        notes=notes,
    )


def _expectation(
    flags: Sequence[str], claims: Sequence[Claim], function: Function | None, files: Mapping[str, bytes]
) -> Expectation:
    stated = tuple(
        value if value not in ("", "(ignored)") and _is_known(value, files) else None for value in flags
    )
    right = _by_result(claims, [Label.RIGHT], function)
    wrong = _by_result(claims, [Label.WRONG, Label.SHOWN], function)
    shown = {
        tuple(_floats(c.numbers))
        for c in claims
        if c.label in (Label.WRONG, Label.SHOWN) and _is_like(c, wrong)
    }
    if len(shown) > len(wrong) and not any(right):  # Then one of them is the right answer, unlabelled.
        wrong = [None] * len(wrong)
    # The same values on both sides were misread on one of them.
    is_telling = any(
        one and not (other and _same(one, other)) for one, other in zip(right, wrong, strict=True)
    )
    return Expectation(stated if any(stated) else _texts(right) * is_telling, _texts(wrong))


def _is_like(claim: Claim, others: Sequence[Claim | None]) -> bool:
    return any(other and len(other.numbers) == len(claim.numbers) for other in others)


def _texts(claims: Sequence[Claim | None]) -> tuple[str | None, ...]:
    return tuple(claim.text if claim else None for claim in claims) if any(claims) else ()


def _by_result(
    claims: Sequence[Claim], labels: Sequence[Label], function: Function | None
) -> list[Claim | None]:
    """Gives each value to the result that it names, else to the first free one that it fits."""
    types = function.results if function and function.results else (ValueType(None),)
    values: list[Claim | None] = [None] * len(types)
    for claim in (claim for label in labels for claim in claims if claim.label is label):
        if claim.result is None and any(value and _same(value, claim) for value in values):
            continue
        for place, kind in enumerate(types):
            if claim.result in (None, place) and values[place] is None and _fits(claim, kind):
                values[place] = claim
                break
    return values


def _given_inputs(claims: Sequence[Claim], function: Function) -> list[str]:
    """Values that the text gives as inputs, if there is one that fits each argument."""
    given = (claim for claim in claims if claim.label is Label.GIVEN)
    inputs = []
    for argument in function.arguments:
        claim = next((claim for claim in given if argument.element and _fits(claim, argument)), None)
        if claim is None or (argument.dims is None and not claim.type):
            return []
        kind = "x".join([*map(str, argument.dims or ()), argument.element])
        inputs.append(replace(claim, type="" if argument.is_scalar else claim.type or kind).text)
    return inputs


def _dims(spelt: str) -> tuple[int, ...] | None:
    shape = re.match(r"((?:\d{1,12}x){0,12})[a-z]+\d", spelt)
    return tuple(map(int, shape[1].split("x")[:-1])) if shape else None


def _fits(claim: Claim, kind: ValueType) -> bool:
    count = len(claim.numbers)
    if claim.type:
        return kind.dims in (None, _dims(claim.type)) and count in (1, ValueType(_dims(claim.type)).size)
    return count == kind.size or (count == 1 and claim.is_splat) or (kind.size is None and count > 1)


def _suit(inputs: Sequence[str], function: Function | None) -> bool:
    """Inputs for a whole model do not suit the case that was cut from it."""
    if not function or any("@" in value for value in inputs):
        return True
    pairs = (
        (_dims(value), argument.dims) for value, argument in zip(inputs, function.arguments, strict=False)
    )
    return len(inputs) == len(function.arguments) and all(not a or b is None or a == b for a, b in pairs)


def _is_known(value: str, files: Mapping[str, bytes]) -> bool:
    return value.partition("@")[2] in files if "@" in value else not re.search(r"\.\.\.|…|\$", value)


def _floats(numbers: Sequence[str]) -> list[str]:
    return [repr(float(number)) for number in numbers]


def _same(one: Claim, other: Claim) -> bool:
    return _floats(one.numbers) == _floats(other.numbers)
