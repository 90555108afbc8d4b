"""IREE's GPU and VectorExt dialects."""

import re
from functools import partial
from math import prod

from rules.engine.patterns import Holes, fill, pattern, rewrite
from rules.tokens import split_list
from rules.transforms.ir import (
    Scope,
    affine_map,
    array,
    braces,
    dictionary,
    entries,
    integers,
    listed,
    shaped,
)

_INNER_TILED = "iree_codegen.inner_tiled ins($ins) outs($outs) {$attrs} : $types into ${result:term}"
_GATHER = (
    "iree_vector_ext.transfer_gather ${base:value}[$offsets] [$indices], ${operands:values} ${attrs:attrs}"
    " : ${source:term}, ${result:term}"
)


def to_inner_tiled(code: str) -> str:
    """The three optional permutations become one list, in which the others are the identity."""
    scope = Scope(code)
    types = " : ${lhs_type:term}, ${rhs_type:term} into ${acc_type:term}"

    def build(holes: Holes) -> str:
        attributes, orders = dictionary(holes["attrs"]), []
        is_permuted = any(name.endswith("_permutation") for name in attributes)
        for index, operand in enumerate(("lhs", "rhs", "acc")):
            inner = _inner_shape(scope, attributes, index, holes[f"{operand}_type"])
            orders.append(attributes.pop(f"{operand}_permutation", array(range(len(inner)))))
        if is_permuted:
            holes["attrs"] = entries(attributes | {"permutations": f"[{listed(orders)}]"})
        return fill("iree_codegen.inner_tiled ins($lhs, $rhs) outs($acc) {$attrs}" + types, holes)

    return rewrite(
        code, "iree_gpu.multi_mma ${lhs:value}, ${rhs:value}, ${acc:value} {$attrs}" + types, build
    )


def _inner_shape(scope: Scope, attributes: dict[str, str], operand: int, type_: str) -> tuple[str, ...]:
    """The last dimensions of an operand, which its indexing map does not cover."""
    maps = split_list(scope.resolve(attributes.get("indexing_maps", ""))[1:-1])
    outer = affine_map(scope.resolve(maps[operand])) if operand < len(maps) else None
    tile = shaped(scope.resolve(type_))
    return tile.shape[len(outer[1]) :] if tile and outer else ()


def add_mma_semantics(code: str) -> str:
    """An op is distributed once it works on vectors, or on less than its intrinsic's whole tile."""
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        attributes, result = dictionary(holes["attrs"]), shaped(scope.resolve(holes["result"]))
        if "semantics" in attributes or not result:
            return None
        kind = scope.resolve(attributes.get("kind", ""))
        inner = integers(" ".join(_inner_shape(scope, attributes, holes["ins"].count("%"), holes["result"])))
        tile = re.search(r"_(\d{1,4})x(\d{1,4})x\d", kind)
        is_partial = bool(tile and inner and prod(inner) < int(tile[1]) * int(tile[2]))
        is_distributed = result.kind == "vector" or is_partial
        is_opaque = not is_distributed and "data_tiled" not in kind
        flags = f"distributed = {is_distributed}, opaque = {is_opaque}".lower()
        return fill(
            _INNER_TILED, holes | {"attrs": f"{holes['attrs']}, semantics = #iree_gpu.mma_semantics<{flags}>"}
        )

    return rewrite(code, _INNER_TILED, build)


def counts_to_basis(code: str) -> str:
    """M and N are taken to be the last two dimensions that are tiled for workgroups."""

    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        sizes = integers(fields.get("workgroup", "[1, 1, 0]"))
        tiled = [axis for axis, size in enumerate(sizes) if size][-2:]
        if len(tiled) < 2 or not fields.keys() >= {"subgroup_m_count", "subgroup_n_count"}:
            return None
        counts = ["1"] * len(sizes)
        for axis, name in zip(tiled, "mn", strict=True):
            counts[axis] = fields.pop(f"subgroup_{name}_count").partition(" ")[0]
        fields["subgroup_basis"] = f"[[{listed(counts)}], [{listed(range(len(sizes)))}]]"
        return f"#iree_gpu.lowering_config<{{{entries(fields)}}}>"

    return rewrite(code, "#iree_gpu.lowering_config<{$fields}>", build)


def drop_mma_schedule(code: str) -> str:
    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        return f"{{{entries(fields)}}}" if fields.pop("mma_schedule", None) else None

    return rewrite(code, "{$fields}", build)


def gather_with_indexing_maps(code: str) -> str:
    """The maps of the old form start from the source's dimensions, and the new ones from the vector's."""
    return pattern(_GATHER).replace(code, partial(_gather, Scope(code)))


def _gather(scope: Scope, holes: Holes) -> str | None:
    attributes, vector = dictionary(holes["attrs"][1:-1]), shaped(scope.resolve(holes["result"]))
    indices = split_list(holes["indices"])
    if "indexing_maps" in attributes or not vector or len(indices) != len(split_list(holes["offsets"])):
        return None
    read: list[int | None] = list(range(len(indices) - len(vector.shape), len(indices)))
    if permutation := affine_map(scope.resolve(attributes.pop("permutation_map", ""))):
        read = permutation[1]
    if len(read) != len(vector.shape):
        return None
    axes = {axis: f"d{place}" for place, axis in enumerate(read) if axis is not None}
    gathered = {axis: index.partition(":") for axis, index in enumerate(indices) if index != "None"}
    symbols = {axis: f"s{place}" for place, axis in enumerate(gathered)}
    results = [[symbols.get(axis) or axes.get(axis, "0") for axis in range(len(indices))]]
    for item in split_list(scope.resolve(attributes.pop("indexed_maps", "[]"))[1:-1]):
        index_map = affine_map(scope.resolve(item))
        if not index_map or not axes.keys() >= set(index_map[1]):
            return None
        results.append([axes[axis] for axis in index_map[1] if axis is not None])
    types = fill("$source, $result", holes)
    if len(split_list(holes["operands"])) > 1:  # A mask, whose dimensions are in the source's order.
        results.append([axes[axis] for axis in sorted(axes)])
        types += f", vector<{''.join(f'{vector.shape[read.index(axis)]}x' for axis in sorted(axes))}i1>"
    domain = (
        f"({listed(f'd{place}' for place in range(len(read)))})"
        + f"[{listed(symbols.values())}]" * bool(symbols)
    )
    attributes.pop("in_bounds", None)
    attributes["indexing_maps"] = (
        f"[{listed(f'affine_map<{domain} -> ({listed(each)})>' for each in results)}]"
    )
    values, kinds = (listed(index[side].strip() for index in gathered.values()) for side in (0, 2))
    vectors = f" [{values} : {kinds}]" if gathered else ""
    head = fill("iree_vector_ext.transfer_gather $base[$offsets]", holes)
    return f"{head}{vectors}, {holes['operands']}{braces(attributes)} : {types}"
