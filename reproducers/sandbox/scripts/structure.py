"""Prints the ops of input.mlir, which is in generic form, as a JSON tree, using MLIR's bindings.

The IR comes from an older build, so no dialect may be known: every op then stays exactly as written.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from iree.compiler import ir

OP_LINE = re.compile(r'^ *(?:%[^"\n]* = )?"[\w.$]+"\(.*', re.MULTILINE)
# Prefixes the dialect of each op, attribute and type, and skips other strings.
DIALECT = re.compile(r'"(?=[\w.$]+"\()[\w.$]+"|"(?:\\.|[^"\\])*"|[#!](?=\w+[.<])')
HIDDEN = "opaque_"
PROPERTY_PART = re.compile(r'"(?:\\.|[^"\\])*"|[{}]')


def hide_dialects(text: str) -> str:
    def hide(match: re.Match[str]) -> str:
        is_other_string = match[0][0] == '"' and text[match.end() : match.end() + 1] != "("
        return match[0] if is_other_string else f"{match[0][0]}{HIDDEN}{match[0][1:]}"

    return DIALECT.sub(hide, text)


def properties(line: str) -> str:
    """The bindings do not show those of an unknown op, so they are cut from its line."""
    opening = re.match(r'[^"]*"[^"]*"\([^)]*\)(?:\[[^]]*\])? <(?=\{)', line)
    depth = 0
    for part in PROPERTY_PART.finditer(line, opening.end()) if opening else ():
        depth += {"{": 1, "}": -1}.get(part[0], 0)
        if opening and not depth:
            return line[opening.end() + 1 : part.start()]
    return ""


def describe(op: ir.Operation, lines: Iterator[str], numbers: dict[object, int]) -> dict[str, object]:
    def number(thing: object) -> int:
        return numbers.setdefault(thing, len(numbers))

    def values(items: list[ir.Value]) -> list[dict[str, object]]:
        return [{"id": number(ir.Value(value)), "type": str(value.type)} for value in items]

    line = re.search(r'"input\.mlir":(\d+)', str(op.location))
    attributes = (op.attributes[at] for at in range(len(op.attributes)))
    return {
        "id": number(object()),
        "name": op.name,
        "line": int(line[1]) if line else 0,
        "properties": properties(next(lines)),
        "attributes": ", ".join(f"{each.name} = {each.attr}" for each in attributes),
        "operands": values(op.operands),
        "results": values(op.results),
        "successors": [number(block) for block in op.successors],
        "regions": [
            [
                {
                    "id": number(block),
                    "arguments": values(block.arguments),
                    "ops": [describe(inner.operation, lines, numbers) for inner in block.operations],
                }
                for block in region.blocks
            ]
            for region in op.regions
        ],
    }


def main() -> None:
    text = Path("input.mlir").read_text()
    with ir.Context() as context:
        context.allow_unregistered_dialects = True
        module = ir.Module.parse(hide_dialects(text))
        lines = (match[0] for match in OP_LINE.finditer(text))
        print(json.dumps(describe(module.body.operations[0].operation, lines, {})).replace(HIDDEN, ""))


main()
