"""Makes up inputs for a function from its argument types."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproducers.evaluate.execution import tensors
from reproducers.evaluate.execution.tensors import Tensor
from rules.value_types import read_type

DYNAMIC_SIZE = 4  # One size for all, since dynamic sizes usually must agree.
MAX_ELEMENTS = 1 << 26
MAX_INLINE = 256  # Small inputs are spelt out, so that the command can be pasted.
SEED = 0
FLOATS = (-0.5, 1, -1, 0.5)


@dataclass(frozen=True)
class Inputs:
    flags: tuple[str, ...]
    files: dict[str, bytes]
    has_chosen_sizes: bool


def generate(types: Sequence[str]) -> Inputs | None:
    """None when some type cannot be given on the command line, or is too large."""
    parsed = [argument for argument in map(_parse, types) if argument]
    shapes = [shape for shape, _ in parsed if shape is not None]
    if len(parsed) < len(types) or sum(map(math.prod, shapes)) > MAX_ELEMENTS:
        return None
    # An integer may index any other argument, so it stays below every size that could be indexed.
    bound = min([DYNAMIC_SIZE, *(size for shape in shapes for size in shape if size > 1)])
    random = np.random.default_rng(SEED)
    flags, files = [], dict[str, bytes]()
    for position, (shape, element) in enumerate(parsed):
        if shape is None:
            flags.append("--input=1.0" if element.startswith("f") else "--input=1")
            continue
        flag, file = passed(
            Tensor(_values(random, math.prod(shape), element, bound), shape, element), position
        )
        flags.append(flag)
        files |= file
    return Inputs(tuple(flags), files, any("?" in kind for kind in types))


def passed(tensor: Tensor, position: int) -> tuple[str, dict[str, bytes]]:
    """The runner's option for an input, and the file that it names if it is too large to spell out."""
    name = f"input{position}.bin"
    if 0 < tensor.values.size <= MAX_INLINE or not tensors.storage(tensor.element):
        return f"--input={spelt(tensor)}", {}
    return f"--input={spelt(tensor, f'@{name}')}", {name: tensors.to_bytes(tensor)}


def spelt(tensor: Tensor, content: str = "") -> str:
    """The runner would read the text of an i1 as hexadecimal, and takes an i8 in its place."""
    return tensors.spelt(replace(tensor, element="i8") if tensor.element == "i1" else tensor, content)


def _parse(text: str) -> tuple[tuple[int, ...] | None, str] | None:
    kind = read_type(text)
    if kind.is_scalar:
        return None, kind.element
    element = re.sub(r"^si", "i", kind.element).replace("index", "i32")
    shape = tuple(DYNAMIC_SIZE if size is None else size for size in kind.sizes)
    return (shape, element) if kind.container == "tensor" and tensors.storage(element) else None


def _values(random: np.random.Generator, count: int, element: str, bound: int) -> NDArray[Any]:
    """Floats are halves and ones of either sign, so that sums are exact even in f16. No value but
    a boolean is zero, so that divisions are defined."""
    if "f" not in element:
        low, high = (0, 2) if element == "i1" else (1, bound)
        return random.integers(low, high, count).astype(tensors.storage(element))
    values = random.choice(FLOATS, count).astype("<f4")
    values[: len(FLOATS)] = random.permutation(FLOATS[:count])  # Both signs, however few there are.
    return values
