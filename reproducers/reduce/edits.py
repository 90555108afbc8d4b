"""Removes ops from a tree and mends what is left, so that nearly every candidate is valid IR."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from reproducers.reduce.tree import Block, Op, Value, types
from rules.tokens import split_list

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
    used = {value for op in root.walk() for value in op.operands}
    pruned = _prune(root, gone, unwrapped, {}, in_function=False)
    references = "".join(op.properties + op.attributes for op in pruned.walk())
    return _mend(pruned, used, set(re.findall(r'@"?([\w$.]+)', references)))


def _prune(
    op: Op,
    gone: Collection[int],
    unwrapped: Collection[int],
    stand_ins: dict[Value, Value],
    in_function: bool,
) -> Op:
    def kept(block: Block) -> Iterator[Op]:
        for inner in block.ops:
            if inner.id in unwrapped:
                yield from (each for body in inner.blocks[:1] for each in body.ops[:-1])
            elif inner.id not in gone:
                yield _prune(inner, gone, unwrapped, stand_ins, in_function or op.is_function)
            elif in_function:
                stand_ins.update(_forwarded(inner, stand_ins))

    operands = tuple(stand_ins.get(value, value) for value in op.operands)
    regions = tuple(
        tuple(replace(block, ops=tuple(kept(block))) for block in region) for region in op.regions
    )
    return replace(op, operands=operands, regions=regions)


def _forwarded(op: Op, stand_ins: Mapping[Value, Value]) -> dict[Value, Value]:
    by_type = {value.type: stand_ins.get(value, value) for value in op.operands}
    return {result: by_type[result.type] for result in op.results if result.type in by_type}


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
