"""Gives a run its inputs and expected values, checked against the function that it calls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reproducers.extract.commands.options import FUNCTIONS, INPUTS
from reproducers.extract.ir.functions import Function, read_functions
from reproducers.extract.values.claims import Claim, numbers_in
from reproducers.extract.values.labels import Label
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance
from reproducers.model import Assumed, Expectation, Kind, Reading
from rules.value_types import ValueType, read_runner_type

CHECK = "expected_output"


def with_values(reading: Reading, claims: Sequence[Claim], files: Mapping[str, bytes]) -> Reading:
    """Keeps inputs only if all are known, and expected values only with the inputs that they are for."""
    reading, function = _with_function(reading, claims)
    *compiling, run = reading.commands
    inputs = [value for option in INPUTS for value in run.values(option)]
    is_usable = all(_is_known(value, files) for value in inputs) and _suit(inputs, function)
    if inputs and not is_usable:
        run, inputs = run.without(*INPUTS, CHECK), []
    elif not inputs and function:
        inputs = _given_inputs(claims, function)
        run = run.plus(*(f"--input={value}" for value in inputs))
    checks = run.values(CHECK)
    if not all(_is_known(value, files) for value in checks):
        run = run.without(CHECK)
        reading = reading.assuming(
            Assumed.DROPPED_STEP, f"--{CHECK} was left out, since its values are missing."
        )
    expectation = Expectation()
    if inputs or not function or not function.arguments:
        given = [_floats(numbers_in(value.rpartition("=")[2])) for value in inputs]
        said = [
            claim
            for claim in claims
            if (reading.kind is Kind.WRONG_RESULT or checks)
            and (not claim.given or _floats(claim.given) in given)
        ]
        expectation = _expectation(checks, said, function, files)
    used = {value.partition("@")[2] for value in (*inputs, *filter(None, expectation.values))}
    needed = {name: content for name, content in files.items() if name in used}
    return replace(
        reading, commands=(*compiling, run), expectation=expectation, files={**reading.files, **needed}
    )


def _with_function(reading: Reading, claims: Sequence[Claim]) -> tuple[Reading, Function | None]:
    """Names the function in the run command, so that values and runs are about the same one."""
    *compiling, run = reading.commands
    functions = {function.name: function for function in read_functions(reading.ir)}
    named = [name for option in FUNCTIONS for name in run.values(option) if name in functions]
    if named or not functions:
        return reading, functions[named[0]] if named else None
    run = run.without(*FUNCTIONS)
    if len(functions) == 1 or "check.expect_" in reading.ir:
        return replace(reading, commands=(*compiling, run)), next(iter(functions.values()))
    inputs = [value for option in INPUTS for value in run.values(option)]

    def likeliness(function: Function) -> tuple[bool, ...]:
        fits = _suit(inputs, function) if inputs else bool(_given_inputs(claims, function))
        mention = re.search(rf"[`@]{re.escape(function.name)}\b", reading.words)
        is_blamed = mention is not None and cues.stance(*cues.clause_around(mention)) is not Stance.WORKS
        return fits, is_blamed, function.name == "main", f"call @{function.name}(" not in reading.ir

    function = max(functions.values(), key=likeliness)
    reading = replace(reading, commands=(*compiling, run.plus(f"--function={function.name}")))
    text = f"The command names no function, so @{function.name} was called."
    return reading.assuming(Assumed.GUESSED_FUNCTION, text), function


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
    return Expectation(
        stated if any(stated) else _texts(right) * is_telling,
        _texts(wrong),
        is_checked=any(stated) or any(claim and claim.is_checked for claim in right),
        is_wrong_implied=any(wrong) and not any(claim and claim.label is Label.WRONG for claim in wrong),
    )


def _is_like(claim: Claim, others: Sequence[Claim | None]) -> bool:
    return any(other and len(other.numbers) == len(claim.numbers) for other in others)


def _texts(claims: Sequence[Claim | None]) -> tuple[str | None, ...]:
    return tuple(claim.text if claim else None for claim in claims) if any(claims) else ()


def _by_result(
    claims: Sequence[Claim], labels: Sequence[Label], function: Function | None
) -> list[Claim | None]:
    """Gives each value to the result that it names, else to the first free one that it fits."""
    types = function.results if function and function.results else (ValueType(),)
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
        if claim is None or (argument.shape is None and not claim.type):
            return []
        inputs.append(
            replace(claim, type="" if argument.is_scalar else claim.type or argument.for_runner).text
        )
    return inputs


def _fits(claim: Claim, kind: ValueType) -> bool:
    count = len(claim.numbers)
    if claim.type:
        stated = read_runner_type(claim.type)
        return kind.shape in (None, stated.shape) and count in (1, stated.count)
    return count == kind.count or (count == 1 and claim.is_splat) or (kind.count is None and count > 1)


def _suit(inputs: Sequence[str], function: Function | None) -> bool:
    """Inputs for a whole model do not suit the case that was cut from it."""
    if not function or any("@" in value for value in inputs):
        return True
    pairs = (
        (read_runner_type(value).shape, argument.shape)
        for value, argument in zip(inputs, function.arguments, strict=False)
    )
    return len(inputs) == len(function.arguments) and all(not a or b is None or a == b for a, b in pairs)


def _is_known(value: str, files: Mapping[str, bytes]) -> bool:
    return value.partition("@")[2] in files if "@" in value else not re.search(r"\.\.\.|…|\$", value)


def _floats(numbers: Sequence[str]) -> list[str]:
    return [repr(float(number)) for number in numbers]


def _same(one: Claim, other: Claim) -> bool:
    return _floats(one.numbers) == _floats(other.numbers)
