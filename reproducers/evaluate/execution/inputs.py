"""Makes up inputs for a function from its argument types."""

import math
import re
from collections.abc import Mapping, Sequence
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
_LOOK_UP = re.compile(rb"[gG]ather|[sS]catter|tensor\.extract |aten\.(?:embedding|index)")
_EMBEDDING = re.compile(rb"onnx\.Gather\b|aten\.embedding\b")

Input = Tensor | str  # Text is passed to the runner as it is.


@dataclass(frozen=True)
class Inputs:
    flags: tuple[str, ...]
    files: dict[str, bytes]
    has_chosen_sizes: bool
    has_chosen_indices: bool  # It has integers, and the program has an op that may use them as indices.


def generate(types: Sequence[str], program: bytes = b"") -> Inputs | None:
    """None when some type cannot be given on the command line, or is too large."""
    parsed = [argument for argument in map(_parse, types) if argument]
    shapes = [shape for shape, _ in parsed if shape is not None]
    if len(parsed) < len(types) or sum(map(math.prod, shapes)) > MAX_ELEMENTS:
        return None
    # An integer may index any other argument, so it stays below every size that could be indexed.
    bound = min([DYNAMIC_SIZE, *(size for shape in shapes for size in shape if size > 1)])
    if b"dense_resource<" in program and _EMBEDDING.search(program):
        bound = 2  # The table is among the weights. BERT's for token types has two rows.
    random = np.random.default_rng(SEED)
    flags, files = passed(
        [
            ("1.0" if element.startswith("f") else "1")
            if shape is None
            else Tensor(_values(random, math.prod(shape), element, bound), shape, element)
            for shape, element in parsed
        ]
    )
    has_integers = any("f" not in element and element != "i1" for _, element in parsed)
    has_chosen_indices = has_integers and bool(_LOOK_UP.search(program))
    return Inputs(tuple(flags), files, any("?" in kind for kind in types), has_chosen_indices)


def read(text: str, files: Mapping[str, bytes]) -> Input:
    tensor = tensors.parse(text, files)
    if tensor is None or tensor.shape is None:
        return text
    kind = tensor.values.dtype
    element = tensor.element or f"{kind.kind.replace('u', 'ui')}{8 * kind.itemsize}"
    return replace(tensor, element=element) if tensors.storage(element) else text


def nudged(given: Input) -> Input:
    """With each float moved by about the error of two roundings."""
    precisions = {"bf16": 7, "f16": 10, "f32": 23, "f64": 52}
    if isinstance(given, str) or given.element not in precisions:
        return given
    signs = np.random.default_rng(SEED).choice((-2.0, 2.0), given.values.size)
    return replace(given, values=given.values * (1 + signs / 2 ** precisions[given.element]))


def passed(given: Sequence[Input]) -> tuple[list[str], dict[str, bytes]]:
    """The runner's options for the inputs, and the files of those that are too large to spell out."""
    flags, files = [], {}
    for position, each in enumerate(given):
        name = f"input{position}.bin"
        if isinstance(each, str):
            flags.append(f"--input={each}")
        elif 0 < each.values.size <= MAX_INLINE or not tensors.storage(each.element):
            flags.append(f"--input={spelt(each)}")
        else:
            flags.append(f"--input={spelt(each, f'@{name}')}")
            files[name] = tensors.to_bytes(each)
    return flags, files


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
