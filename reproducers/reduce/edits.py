"""Removes ops from a tree and mends what is left, so that nearly every candidate is valid IR."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from reproducers.reduce.tree import Block, Op, Value, types
from rules.tokens import split_list

_UNINITIALISED = (".empty", ".init_tensor", ".alloc", ".alloca", ".alloc_tensor")
_TYPE = re.compile(r"\b(?:function_)?type = (?=\()")
_PER_VALUE_ATTRIBUTES = re.compile(r"\b(?:arg_attrs|res_attrs|tied_operands) = (?=\[)")
_SYMBOL = re.compile(r'\bsym_name = "([^"]*)"')


def removable(op: Op, depth: int) -> list[Op]:
    """The ops `depth` regions below `op`, without the terminators inside functions."""
    inner = [each for block in op.blocks for each in (block.ops if _holds_symbols(op) else block.ops[:-1])]
    return inner if depth == 0 else [deeper for each in inner for deeper in removable(each, depth - 1)]


def without(root: Op, gone: Collection[int], unwrapped: Collection[int] = ()) -> Op:
    """An `unwrapped` op gives way to its body. A value that loses its op becomes an argument of
    its function, or in a nested region one of that op's operands. A value that loses its last user
    is returned, or it would be dead code."""
    ops = list(root.walk())
    # Reading one of these gives garbage, which would pass for a wrong result.
    undefined = {value for op in ops if op.name.endswith(_UNINITIALISED) for value in op.results}
    used = {value for op in ops for value in op.operands} - undefined
    pruned = _Pruning(gone, unwrapped, undefined).apply(root, in_function=False)
    references = "".join(op.properties + op.attributes for op in pruned.walk())
    return _mend(pruned, used, set(re.findall(r'@"?([\w$.]+)', references)))


@dataclass(frozen=True)
class _Pruning:
    gone: Collection[int]
    unwrapped: Collection[int]
    undefined: Collection[Value]
    stand_ins: dict[Value, Value] = field(default_factory=dict)

    def apply(self, op: Op, in_function: bool) -> Op:
        inside = in_function or op.is_function
        regions = tuple(
            tuple(replace(block, ops=tuple(self._kept(block, inside, in_function))) for block in region)
            for region in op.regions
        )
        return replace(op, operands=tuple(self.stand_ins.get(v, v) for v in op.operands), regions=regions)

    def _kept(self, block: Block, in_function: bool, is_nested: bool) -> Iterator[Op]:
        for op in block.ops:
            if op.id in self.unwrapped:
                yield from (inner for body in op.blocks[:1] for inner in body.ops[:-1])
            elif op.id not in self.gone:
                yield self.apply(op, in_function)
            elif is_nested:
                operands = (self.stand_ins.get(value, value) for value in op.operands)
                by_type = {value.type: value for value in operands if value not in self.undefined}
                self.stand_ins.update({r: by_type[r.type] for r in op.results if r.type in by_type})


def _mend(op: Op, once_used: set[Value], referenced: set[str]) -> Op:
    if not op.is_function:
        regions = (
            tuple(replace(b, ops=tuple(_mend(each, once_used, referenced) for each in b.ops)) for b in region)
            for region in op.regions
        )
        return replace(op, regions=tuple(regions))
    name = _SYMBOL.search(op.properties + op.attributes)
    if not op.blocks or (name and name[1] in referenced):  # Its callers rely on its type.
        return op

    entry, *others = op.blocks
    ops = list(op.walk())
    defined = {value for each in ops for value in each.results}
    defined |= {value for each in ops for block in each.blocks for value in block.arguments}
    end = next(
        (b.ops[-1] for b in op.blocks if b.ops[-1].name.lower().endswith(("return", "returnvalue"))), None
    )
    returned = end.operands if end else ()
    if end and not others and end.name.endswith("return"):
        consumed = {value for each in ops if each is not end for value in each.operands}
        results = (value for each in entry.ops for value in each.results)
        returned = tuple(value for value in results if value in once_used and value not in consumed)
        entry = replace(entry, ops=(*entry.ops[:-1], replace(end, operands=returned)))
    body = replace(op, regions=((entry, *others),))
    needed = dict.fromkeys(value for each in body.walk() for value in each.operands)
    arguments = (
        *(value for value in entry.arguments if value in needed),
        *(v for v in needed if v not in defined),
    )
    signature = f"{types(arguments)} -> {types(returned)}"
    return replace(
        op,
        regions=((replace(entry, arguments=arguments), *others),),
        properties=_retyped(op.properties, signature),
        attributes=_retyped(op.attributes, signature),
    )


def _retyped(entries: str, signature: str) -> str:
    """Nothing calls the function, so it is made public, or it would be dropped as unused."""
    kept = []
    for entry in split_list(entries):
        if match := _TYPE.match(entry):
            kept.append(match[0] + signature)
        elif not _PER_VALUE_ATTRIBUTES.match(entry) and not entry.startswith("sym_visibility"):
            kept.append(entry)
    return ", ".join(kept)


def _holds_symbols(op: Op) -> bool:
    return op.name.endswith("module")
