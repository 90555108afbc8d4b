"""Reads a program as a tree of ops. Its weights are kept aside, since they are most of a model's bytes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from reproducers.evaluate.compiler import Compiler, has_failed
from reproducers.model import Command, InputError
from reproducers.reduce import tree
from rules.tokens import skip_brackets
from rules.value_types import read_type

HEAVY_DIGITS = 200_000  # A weight of 100 KB, in hexadecimal.
_RESOURCES = "{-#"
_RESOURCE = re.compile(r'^ *("[^"\n]*"|[\w$.-]+): "0x(\w{8})([^"]*+)"', re.MULTILINE)
_LONG_LITERAL = re.compile(r'dense<"0x([^"]*+)">')
_LOCATION = re.compile(r"^#loc\w* = .*| ?\bloc(?=\()", re.MULTILINE)
WEIGHT = re.compile(r'dense_resource<("[^"\n]*"|[\w$.-]+)> : (tensor<[^>]*>)')


@dataclass(frozen=True)
class Weight:
    data: str  # In hexadecimal.
    alignment: str = ""  # That of a resource. Empty for a literal, which stands where it is used.
    count: int = 0  # Of its elements.


@dataclass(frozen=True)
class Program:
    root: tree.Op
    weights: Mapping[str, Weight]  # The ops name each of them as a `dense_resource`.

    def heavy_constants(self) -> set[int]:
        """The ids of the ops that hold a large weight."""
        heavy = {name for name, weight in self.weights.items() if len(weight.data) > HEAVY_DIGITS}
        uses = ((op, WEIGHT.search(op.properties + op.attributes)) for op in self.root.walk())
        return {op.id for op, use in uses if use and use[1] in heavy}

    def with_weights(self, ir: str) -> str:
        """Puts back those that `ir` uses. One whose type has shrunk is cut to that size."""
        resources = {}

        def restored(use: re.Match[str]) -> str:
            weight, count = self.weights.get(use[1]), read_type(use[2]).count or 0
            if weight is None:
                return use[0]
            data = weight.data[: len(weight.data) * count // weight.count] if weight.count else weight.data
            if not weight.alignment:
                return f'dense<"0x{data}"> : {use[2]}'
            resources[use[1]] = f'{use[1]}: "0x{weight.alignment}{data}"'
            return use[0]

        ir, listed = WEIGHT.sub(restored, ir), ",\n".join(resources.values())
        return f"{ir}{_RESOURCES} dialect_resources: {{ builtin: {{\n{listed}\n}} }} #-}}\n" if listed else ir


def read_program(compiler: Compiler, command: Command, ir: str) -> Program:
    """In the generic form of the compiler's build. Raises InputError if that build cannot read the IR."""
    code, _, resources = ir.partition(f"\n{_RESOURCES}")
    printing = "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"
    generic = compiler.parse(command, code.encode(), *printing)
    if has_failed(generic):
        raise InputError(
            f"{compiler.build.name} does not parse and verify the program, so it cannot be cut up."
        )
    found = {name: (data, alignment) for name, alignment, data in _RESOURCE.findall(resources)}

    def set_aside(literal: re.Match[str]) -> str:
        found[f"literal{len(found)}"] = literal[1], ""
        return f"dense_resource<literal{len(found) - 1}>"

    light = _LONG_LITERAL.sub(set_aside, generic.output.decode(errors="replace"))
    counts = {name: read_type(kind).count or 0 for name, kind in WEIGHT.findall(light)}
    described = compiler.session.with_bindings("structure", light.encode())
    if has_failed(described):
        raise InputError(f"MLIR's bindings cannot read this IR: {described.stderr.strip()[-300:]}")
    weights = {name: Weight(*parts, counts.get(name, 0)) for name, parts in found.items()}
    return Program(msgspec.json.decode(described.stdout, type=tree.Op), weights)


def without_locations(ir: str) -> str:
    """Ops and diagnostics then name lines of this text, and not of the model that it was exported from."""
    parts, end = [], 0
    for found in _LOCATION.finditer(ir) if "loc(" in ir else ():
        stop = found.end() if found[0].startswith("#") else skip_brackets(ir, found.end())
        if stop and found.start() >= end:
            parts += [ir[end : found.start()], "\n" * ir.count("\n", found.start(), stop)]
            end = stop
    return "".join([*parts, ir[end:]])
