"""The functions that IR exports, with the types that they take and return."""

import re
from dataclasses import dataclass
from itertools import islice

from reproducers.extract.ir.optypes import bracketed, split, type_list
from rules.value_types import ValueType, read_type

_HEADER = re.compile(r"func (?:public )?@\"?([\w.$-]+)\"? ?\(")
_HEADER_CHARS = 20_000
_FUNCTIONS = 50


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
        taken = (read_type("".join(split(argument, ":")[1:2])) for argument in type_list(arguments))
        functions.append(Function(header[1], tuple(taken), tuple(map(read_type, kinds))))
    return functions
