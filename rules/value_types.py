"""Reads a value's type: `tensor<2x?xf32>` or `!torch.vtensor<[2],si64>` in IR, `2x2xf32` for a runner."""

import math
import re
from dataclasses import dataclass

_ELEMENT = r"complex<\w+>|[a-z]\w*"
_SHAPED = re.compile(
    rf"(?P<container>tensor|memref|vector)<(?P<sizes>(?>(?:(?:\d{{1,12}}|\?|\[\d+\])x)*))(?P<element>{_ELEMENT})"
)
_TORCH = re.compile(r"!torch\.v(?P<container>tensor)<\[(?P<sizes>[\d?, ]{0,200})\], ?(?P<element>\w+)>")
_SCALAR = re.compile(r"(?:[su]?i|b?f)\d+\b|index\b")
_BUFFER = re.compile(r"\s*(?P<sizes>(?:\d{1,12}x){0,32})(?P<element>[a-z]+\d[\w<>]*|complex<\w+>|index)")


@dataclass(frozen=True)
class ValueType:
    sizes: tuple[int | None, ...] = ()  # None for a dynamic size.
    element: str = ""  # Empty when the type is not understood.
    container: str = ""  # tensor, memref or vector. Empty for a scalar.

    @property
    def is_scalar(self) -> bool:
        return bool(self.element) and not self.container

    @property
    def shape(self) -> tuple[int, ...] | None:
        """None when a size is dynamic or the type is not understood."""
        known = tuple(size for size in self.sizes if size is not None)
        return known if self.element and len(known) == len(self.sizes) else None

    @property
    def count(self) -> int | None:
        return None if self.shape is None else math.prod(self.shape)

    @property
    def for_runner(self) -> str:
        """Such as `2x2xf32`."""
        return "".join(f"{size}x" for size in self.sizes) + self.element


def read_type(text: str) -> ValueType:
    """The IR type at the start of `text`. Torch's signed integers are the signless ones of a runner."""
    if scalar := _SCALAR.match(text):
        return ValueType((), scalar[0])
    shaped = _SHAPED.match(text) or _TORCH.match(text)
    if not shaped:
        return ValueType()
    element = re.sub(r"^si(?=\d)", "i", shaped["element"]) if shaped.re is _TORCH else shaped["element"]
    return ValueType(_sizes(shaped["sizes"]), element, shaped["container"])


def read_runner_type(text: str) -> ValueType:
    """The type at the start of a value such as `2x2xf32=1 2 3 4`."""
    buffer = _BUFFER.match(text)
    return ValueType(_sizes(buffer["sizes"]), buffer["element"], "tensor") if buffer else ValueType()


def _sizes(text: str) -> tuple[int | None, ...]:
    return tuple(None if size == "?" else int(size) for size in re.findall(r"\d+|\?", text))
