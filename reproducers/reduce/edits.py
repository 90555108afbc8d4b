"""Removes ops from a tree and mends what is left, so that nearly every candidate is valid IR."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from reproducers.reduce.tree import Block, Op, Value, size, types
from rules.tokens import split_list

_UNINITIALISED = (".empty", ".init_tensor", ".alloc", ".alloca", ".alloc_tensor")
_TYPE = re.compile(r"\b(?:function_)?type = (?=\()")
_PER_VALUE_ATTRIBUTES = re.compile(r"\b(?:arg_attrs|res_attrs|tied_operands) = (?=\[)")
_CALLEE = re.compile(r'\bcallee = @"?([\w$.-]+)')
# What other ops are configured with: Torch's scalars and lists, sizes, and ONNX's shapes.
_SETTING = re.compile(r"index$|!torch\.(?!vtensor)|!torch\.vtensor<\[\d?\],si64>")
MOST_INLINED_OPS = 100_000


def removable(op: Op, depth: int) -> list[Op]:
    """The ops `depth` regions below `op`, without the terminators inside functions, and without the body
    that an op such as `linalg.matmul` implies."""
    inner = [each for block in op.blocks for each in (block.ops if _holds_symbols(op) else block.ops[:-1])]
    if op.name.startswith("linalg.") and all(each.line in (0, op.line) for each in inner):
        inner = inner if op.name == "linalg.generic" else []
    return inner if depth == 0 else [deeper for each in inner for deeper in removable(each, depth - 1)]


def is_support(op: Op) -> bool:
    """Whether it only prepares what another op needs. As an argument that would be another program."""
    is_leaf = not op.operands and not op.regions
    is_setting = not op.regions and all(_SETTING.match(value.type) for value in op.results)
    return bool(op.results) and (is_leaf or is_setting or op.name == "linalg.fill")


def producers(ops: Sequence[Op], values: Iterable[Value], is_followed: Callable[[Op], bool]) -> list[Op]:
    """Those of `ops` that make the values, and in turn what these need, as far as `is_followed` allows."""
    makers = {value: op for op in ops for value in op.results}
    found: set[int] = set()
    pending = list(values)
    while pending:
        op = makers.get(pending.pop())
        if op and op.id not in found and is_followed(op):
            found.add(op.id)
            pending += op.needs
    return [op for op in ops if op.id in found]


def keeping(root: Op, ops: Sequence[Op], kept: Sequence[Op]) -> Op:
    """Of `ops`, only `kept` and their support stay."""
    support = producers(ops, (value for op in kept for value in op.needs), is_support)
    return without(root, {op.id for op in ops} - {op.id for op in (*kept, *support)})


def returning(root: Op, function: Op, values: Sequence[Value]) -> Op:
    """The program with the function returning these values, and taking what its ops still need."""
    (entry,), name = function.blocks, function.symbol
    ending = replace(entry.ops[-1], operands=tuple(values))
    body = replace(function, regions=((replace(entry, ops=(*entry.ops[:-1], ending)),),))
    return _mapped(root, lambda op: _with_signature(body, tuple(values)) if op.symbol == name else op)


def inlined(root: Op) -> Op:
    """With each call of a function of one block replaced by its body, so that its ops can go one by one."""
    functions = {op.symbol: op for op in removable(root, 0) if op.is_function and len(op.blocks) == 1}
    largest = max(max(op.id, *(value.id for value in op.needs), 0) for op in root.walk())
    first = largest + size(root)  # Above the ids of unused values too.
    numbers = itertools.count(first)

    def copied(ops: Sequence[Op], values: dict[Value, Value], callers: tuple[str, ...]) -> Iterator[Op]:
        def fresh(old: tuple[Value, ...]) -> tuple[Value, ...]:
            values.update({value: replace(value, id=next(numbers)) for value in old})
            return tuple(values[value] for value in old)

        for op in ops:
            operands = tuple(values.get(value, value) for value in op.operands)
            name = op.name.endswith(".call") and _CALLEE.search(op.properties + op.attributes)
            callee = functions.get(name[1]) if name and name[1] not in callers else None
            if callee and next(numbers) - first < MOST_INLINED_OPS:
                (body,) = callee.blocks
                inner = dict(zip(body.arguments, operands, strict=False))
                *steps, end = copied(body.ops, inner, (*callers, callee.symbol))
                values.update(zip(op.results, end.operands, strict=False))
                yield from steps
                continue
            regions = tuple(
                tuple(Block(b.id, fresh(b.arguments), tuple(copied(b.ops, values, callers))) for b in region)
                for region in op.regions
            )
            yield replace(op, id=next(numbers), operands=operands, regions=regions, results=fresh(op.results))

    def expanded(function: Op) -> Op:
        if function.symbol not in functions or not any(op.name.endswith(".call") for op in function.walk()):
            return function
        (entry,) = function.blocks
        body = replace(entry, ops=tuple(copied(entry.ops, {}, (function.symbol,))))
        return replace(function, regions=((body,),))

    return _mapped(root, expanded)


def without(root: Op, gone: Collection[int], unwrapped: Collection[int] = ()) -> Op:
    """An `unwrapped` op gives way to its body. A value that loses its op becomes an argument of
    its function, or in a nested region one of that op's operands. A value that loses its last user
    is returned, or it would be dead code."""
    ops = list(root.walk())
    # Reading one of these gives garbage, which would pass for a wrong result.
    undefined = {value for op in ops if op.name.endswith(_UNINITIALISED) for value in op.results}
    used = {value for op in ops for value in op.operands} - undefined
    pruned = _Pruning(gone, unwrapped, undefined).apply(root, in_function=False)
    called = referenced(pruned)  # Their callers rely on their types.
    return _mapped(pruned, lambda op: op if op.symbol in called else _mend(op, used))


def referenced(root: Op) -> set[str]:
    """The symbols that some op names."""
    return set(re.findall(r'@"?([\w$.-]+)', "".join(op.properties + op.attributes for op in root.walk())))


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


def _mapped(op: Op, change: Callable[[Op], Op]) -> Op:
    """With each function that has a body changed."""
    if op.is_function:
        return change(op) if op.blocks else op
    regions = (
        tuple(replace(block, ops=tuple(_mapped(each, change) for each in block.ops)) for block in region)
        for region in op.regions
    )
    return replace(op, regions=tuple(regions))


def _mend(function: Op, once_used: set[Value]) -> Op:
    entry, *others = function.blocks
    ends = (block.ops[-1] for block in function.blocks)
    end = next((op for op in ends if op.name.lower().endswith(("return", "returnvalue"))), None)
    if not end or others or not end.name.endswith("return"):
        return _with_signature(function, end.operands if end else ())
    consumed = {value for op in entry.ops[:-1] for value in op.needs}
    made = [value for op in entry.ops for value in op.results]
    alive = {*made, *consumed.intersection(entry.arguments)}
    dangling = (value for value in made if value in once_used and value not in consumed)
    returned = tuple(dict.fromkeys([*(value for value in end.operands if value in alive), *dangling]))
    entry = replace(entry, ops=(*entry.ops[:-1], replace(end, operands=returned)))
    return _with_signature(replace(function, regions=((entry,),)), returned)


def _with_signature(function: Op, returned: tuple[Value, ...]) -> Op:
    """Its arguments are then exactly the values that it needs and does not make."""
    entry, *others = function.blocks
    ops = list(function.walk())
    defined = {value for op in ops for value in op.results}
    defined |= {value for op in ops for block in op.blocks for value in block.arguments}
    needed = dict.fromkeys(function.needs)
    arguments = (*(v for v in entry.arguments if v in needed), *(v for v in needed if v not in defined))
    signature = f"{types(arguments)} -> {types(returned)}"
    return replace(
        function,
        regions=((replace(entry, arguments=arguments), *others),),
        properties=_retyped(function.properties, signature),
        attributes=_retyped(function.attributes, signature),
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
