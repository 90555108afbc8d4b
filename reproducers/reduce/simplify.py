"""Makes the data of a small program small too: its sizes, constants, inputs and options."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from reproducers.evaluate.execution.inputs import Input
from reproducers.evaluate.execution.tensors import Tensor
from reproducers.reduce.program import WEIGHT
from reproducers.reduce.trial import Case
from rules.model import option_name
from rules.toolchains import IREE
from rules.value_types import read_type

SMALL_SIZE = 4  # Sizes up to this are as plain as smaller ones, and dimensions of 1 are folded away.
# The sizes of a shaped type, and those that an op or a constant repeats.
_SIZES = re.compile(
    r"(?:(?<=tensor<)|(?<=memref<))(?:[\d?]+x)+|(?<=vtensor<\[)[\d?,]+"
    r"|(?<=static_sizes = array<i64: )[-\d, ]+|(?<=static_output_shape = array<i64: )[-\d, ]+"
)
_NUMBER = re.compile(r"-?\d+")


def simplified(case: Case, first_failing: Callable[[Iterator[Case]], Case | None]) -> Case:
    before = None
    while case is not before:
        before = case
        for simpler in (_with_fewer_options, _with_plain_weights, _with_smaller_sizes, _with_plainer_inputs):
            while smaller := first_failing(simpler(case)):
                case = smaller
    return case


def _with_fewer_options(case: Case) -> Iterator[Case]:
    """Targets stay: without one, another build may compile nothing at all."""
    for at, command in enumerate(case.commands):
        for arg in command.args:
            if option_name(arg) not in (*IREE.backend_options, "device"):
                shorter = replace(command, args=tuple(each for each in command.args if each != arg))
                yield replace(case, commands=(*case.commands[:at], shorter, *case.commands[at + 1 :]))


def _with_plain_weights(case: Case) -> Iterator[Case]:
    for use in dict.fromkeys(found[0] for found in WEIGHT.finditer(case.ir)):
        kind = use.partition("> : ")[2]
        one = "1.0" if "f" in read_type(kind).element else "1"
        yield replace(case, ir=case.ir.replace(use, f"dense<{one}> : {kind}"))


def _with_smaller_sizes(case: Case) -> Iterator[Case]:
    """Equal sizes stay equal. Sizes that lie close keep their distance, as a convolution's must."""
    shapes = [each.shape or () for each in case.inputs if isinstance(each, Tensor)]
    written = (int(size) for sizes in _SIZES.findall(case.ir) for size in _NUMBER.findall(sizes))
    sizes = sorted({*written, *(size for shape in shapes for size in shape)}, reverse=True)
    for size in (size for size in sizes if size > 2):
        close = [other for other in sizes if size < other <= size + max(size // 2, 6)]
        for smaller in dict.fromkeys(each for each in (2, SMALL_SIZE, 16, size // 2) if 1 < each < size):
            for group in dict.fromkeys((size, *close[at:]) for at in range(len(close), -1, -1)):
                yield _resized(case, {each: each - size + smaller for each in group})
        if not size % 2 and (multiples := [other for other in sizes if other > size and not other % size]):
            yield _resized(case, {each: each // 2 for each in (size, *multiples)})


def _resized(case: Case, new: dict[int, int]) -> Case:
    def respelt(sizes: re.Match[str]) -> str:
        return _NUMBER.sub(lambda size: str(new.get(int(size[0]), size[0])), sizes[0])

    def cut(given: Input) -> Input:
        if isinstance(given, str):
            return given
        shape = tuple(new.get(size, size) for size in given.shape or ())
        return replace(given, values=given.values[: math.prod(shape)], shape=shape)

    return replace(case, ir=_SIZES.sub(respelt, case.ir), inputs=tuple(map(cut, case.inputs)))


def _with_plainer_inputs(case: Case) -> Iterator[Case]:
    """All ones, else small whole numbers, else fewer digits."""
    for at, given in enumerate(case.inputs):
        if isinstance(given, str) or (given.values == given.values[:1]).all():
            continue
        choices = [np.ones(1, int)]
        if "f" in given.element:
            rounded = [np.round(given.values.astype(float), digits) for digits in (0, 1, 3)]
            if not np.array_equal(rounded[0], given.values, equal_nan=True):
                choices += [np.arange(given.values.size) % 7 + 1, *rounded]
        for choice in choices:
            if np.array_equal(choice, given.values, equal_nan=True):
                break
            yield replace(
                case, inputs=(*case.inputs[:at], replace(given, values=choice), *case.inputs[at + 1 :])
            )
