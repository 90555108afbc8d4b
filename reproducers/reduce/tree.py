"""IR as a tree of ops, and its generic form, which every build reads as it printed it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_SYMBOL = re.compile(r'\bsym_name = "([^"]*)"')
_WRAPPED_NAME = re.compile(r'\bname = "([\w.]+)"')


@dataclass(frozen=True)
class Value:
    id: int
    type: str


@dataclass(frozen=True)
class Block:
    id: int
    arguments: tuple[Value, ...]
    ops: tuple[Op, ...]


@dataclass(frozen=True)
class Op:
    id: int
    name: str
    line: int  # In the reporter's IR, which is what a diagnostic names.
    properties: str
    attributes: str
    operands: tuple[Value, ...]
    results: tuple[Value, ...]
    successors: tuple[int, ...]
    regions: tuple[tuple[Block, ...], ...]

    @property
    def blocks(self) -> list[Block]:
        return [block for region in self.regions for block in region]

    @property
    def is_function(self) -> bool:
        return "function_type = " in self.properties + self.attributes or self.name in (
            "builtin.func",
            "func",
        )

    @property
    def symbol(self) -> str:
        name = _SYMBOL.search(self.properties + self.attributes)
        return name[1] if name else ""

    @property
    def title(self) -> str:
        """Its name, or for a `torch.operator` that of the op which it stands for, such as `onnx.Conv`."""
        wrapped = self.name == "torch.operator" and _WRAPPED_NAME.search(self.properties + self.attributes)
        return wrapped[1] if wrapped else self.name

    @property
    def needs(self) -> list[Value]:
        """Its operands, and those of the ops in its regions."""
        return [value for op in self.walk() for value in op.operands]

    def walk(self) -> Iterator[Op]:
        yield self
        for block in self.blocks:
            for op in block.ops:
                yield from op.walk()


def size(root: Op) -> int:
    """The number of ops, without the module around them."""
    return sum(1 for _ in root.walk()) - 1


def types(values: tuple[Value, ...]) -> str:
    return f"({', '.join(value.type for value in values)})"


def generic(op: Op) -> str:
    parts = [f"{_names(op.results)} = " if op.results else "", f'"{op.name}"({_names(op.operands)})']
    if op.successors:
        parts.append(f"[{', '.join(f'^b{block}' for block in op.successors)}]")
    if op.properties:
        parts.append(f" <{{{op.properties}}}>")
    if op.regions:
        regions = ("{\n" + "".join(map(_block, region)) + "}" for region in op.regions)
        parts.append(f" ({', '.join(regions)})")
    if op.attributes:
        parts.append(f" {{{op.attributes}}}")
    return f"{''.join(parts)} : {types(op.operands)} -> {types(op.results)}\n"


def _block(block: Block) -> str:
    arguments = ", ".join(f"%v{value.id}: {value.type}" for value in block.arguments)
    return f"^b{block.id}{f'({arguments})' if arguments else ''}:\n" + "".join(map(generic, block.ops))


def _names(values: tuple[Value, ...]) -> str:
    return ", ".join(f"%v{value.id}" for value in values)
