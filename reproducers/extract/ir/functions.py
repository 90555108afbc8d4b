"""The functions that IR exports, with the shapes that they take and return."""

import math
import re
from dataclasses import dataclass
from itertools import islice

from reproducers.extract.ir.optypes import bracketed, split, type_list

_HEADER = re.compile(r"func (?:public )?@\"?([\w.$-]+)\"? ?\(")
_HEADER_CHARS = 20_000
_FUNCTIONS = 50
_TENSOR = re.compile(
    r"tensor<((?>(?:(?:\d{1,12}|\?)x)*))(\w+)[>,]|!torch\.vtensor<\[([\d?, ]{0,200})\], ?(\w+)>"
)


@dataclass(frozen=True)
class ValueType:
    dims: tuple[int, ...] | None  # None when a size is dynamic or the type is unknown.
    element: str = ""
    is_scalar: bool = False

    @property
    def size(self) -> int | None:
        return None if self.dims is None else math.prod(self.dims)


@dataclass(frozen=True)
class Function:
    name: str
    arguments: tuple[ValueType, ...]
    results: tuple[ValueType, ...]


def read_functions(ir: str) -> list[Function]:
    functions = []
    for header in islice(_HEADER.finditer(ir), _FUNCTIONS):
        text = ir[header.end() - 1 : header.end() + _HEADER_CHARS]
        arguments = bracketed(text, 0)
        rest = text[len(arguments) + 2 :].lstrip()
        results = rest[2:].lstrip() if rest.startswith("->") else ""
        kinds = type_list(
            results if results.startswith("(") else re.split(r"\{|\battributes\b|\n", results)[0]
        )
        taken = (_value_type("".join(split(argument, ":")[1:2])) for argument in type_list(arguments))
        functions.append(Function(header[1], tuple(taken), tuple(map(_value_type, kinds))))
    return functions


def _value_type(text: str) -> ValueType:
    if scalar := re.match(r"(?:[su]?i|b?f)\d+\b|index\b", text):
        return ValueType((), scalar[0], is_scalar=True)
    tensor = _TENSOR.match(text)
    if not tensor:
        return ValueType(None)
    sizes, element = tensor[1] or tensor[3] or "", (tensor[2] or tensor[4]).removeprefix("s")
    return ValueType(None if "?" in sizes else tuple(map(int, re.findall(r"\d+", sizes))), element)
