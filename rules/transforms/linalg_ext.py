"""IREE's LinalgExt and Encoding dialects."""

import re

from rules.engine.patterns import Holes, fill, rewrite
from rules.tokens import split_list
from rules.transforms.ir import (
    Scope,
    affine_map,
    braces,
    dictionary,
    entries,
    integers,
    listed,
    rewrite_statements,
    shaped,
)

_ATTENTION = "iree_linalg_ext.${op:attention|online_attention} ${attrs:attrs} ins($ins) outs($outs)"
_ENCODING = "#iree_encoding.encoding<$fields>"
_ROLES = ("LHS", "RHS", "RESULT")
_HINTS = ("round_dims_to", "original_type", "matmul_narrow_M", "matmul_narrow_N", "bcast_map")


def add_dimension_map(code: str) -> str:
    def build(holes: Holes) -> str | None:
        indices = shaped(holes["indices"])
        if not indices or not re.fullmatch(r"\d\d?", depth := "".join(indices.shape[-1:])):
            return None
        return fill(f"{head} dimension_map = {list(range(int(depth)))} {rest}", holes)

    head = "iree_linalg_ext.scatter ${attrs:attrs}"
    rest = "unique_indices($unique) ins($operands : ${updates:term}, ${indices:term})"
    return rewrite(code, f"{head} {rest}", build)


def add_scale(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> list[str] | None:
        types = split_list(holes["types"])
        if len(types) != 3 or not (query := shaped(types[0])):
            return None
        scale = scope.fresh("scale")
        op = f"iree_linalg_ext.attention $attrs ins($values, {scale} : $types, {query.element})"
        return [f"{scale} = arith.constant 1.0 : {query.element}", fill(op, holes)]

    return rewrite_statements(
        code, "iree_linalg_ext.attention ${attrs:attrs} ins(${values:values} : $types)", build
    )


def _with_maps(holes: Holes, maps: list[str]) -> str:
    attributes = dictionary(holes["attrs"][1:-1]) | {"indexing_maps": f"[{listed(maps)}]"}
    return fill(_ATTENTION, holes | {"attrs": braces(attributes).strip()})


def _maps(holes: Holes) -> list[str]:
    return split_list(dictionary(holes["attrs"][1:-1]).get("indexing_maps", "")[1:-1])


def add_score_region(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        if not (maps := _maps(holes)):
            return None
        if len(maps) < (holes["ins"] + holes["outs"]).count("%"):
            maps.insert(3, f"{scope.resolve(maps[0]).partition('->')[0]}-> ()>")
        score = scope.fresh("score")
        return f"{_with_maps(holes, maps)} {{ ^bb0({score}: f32): iree_linalg_ext.yield {score} : f32 }} ->"

    return rewrite(code, _ATTENTION + " ->", build)


def drop_score_region(code: str) -> str:
    def build(holes: Holes) -> str:
        maps = _maps(holes)
        return _with_maps(holes, maps[:3] + maps[4:])

    identity = " { ^${block:name}(${score:value} : ${type:term}): iree_linalg_ext.yield $score : $type }"
    return rewrite(code, _ATTENTION + identity, build)


def reverse_to_generic(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        source, type_ = holes["source"], holes["type"]
        if not (tensor := shaped(type_)):
            return None
        out, body, indices = scope.fresh("out"), [], []
        for axis in range(len(tensor.shape)):
            body.append(f"{(index := scope.fresh('index'))} = linalg.index {axis} : index")
            if axis in integers(holes["axes"]):
                position, size, mirrored = (scope.fresh(stem) for stem in ("axis", "size", "mirrored"))
                body += [
                    f"{position} = arith.constant {axis} : index",
                    f"{size} = tensor.dim {source}, {position} : {type_}",
                    f"{mirrored} = affine.apply affine_map<(i)[n] -> (n - 1 - i)>({index})[{size}]",
                ]
                index = mirrored
            indices.append(index)
        body.append(
            f"{(element := scope.fresh('element'))} = tensor.extract {source}[{listed(indices)}] : {type_}"
        )
        body.append(f"linalg.yield {element} : {tensor.element}")
        axes = listed(f"d{axis}" for axis in range(len(indices)))
        loops = listed(['"parallel"'] * len(indices))
        traits = f"{{indexing_maps = [affine_map<({axes}) -> ({axes})>], iterator_types = [{loops}]}}"
        head = f"linalg.generic {traits} outs({holes['outs']}) {{\n^bb0({out}: {tensor.element}):"
        return "\n  ".join([head, *body]) + f"\n}} -> {holes['result']}"

    op = "iree_linalg_ext.reverse dimensions($axes) ins(${source:value} : $type) outs($outs) : ${result:term}"
    return rewrite(code, op, build)


def role_to_operand_index(code: str) -> str:
    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        # The oldest form is one word, such as MATMUL_F32F32F32_LHS. Then the role was split from it.
        words = (
            "_".join((fields.pop("user", ""), fields.pop("role", "")))
            if "role" in fields
            else holes["fields"]
        )
        role = next((role for role in _ROLES if re.fullmatch(rf"\w*_{role}(?:_TRANSPOSE)?", words)), None)
        if role is None:
            return None
        fields.pop(words, None)
        if types := re.findall(r"(?:B?F|I)\d+", words):
            fields["element_types"] = f"[{listed(types).lower()}]"
        fields = {"operand_index": str(_ROLES.index(role)), "op_type": "matmul"} | fields
        return fill(_ENCODING, {"fields": entries(fields)})

    return rewrite(code, _ENCODING, build)


def drop_encoding_hints(code: str) -> str:
    def build(holes: Holes) -> str | None:
        fields = dictionary(holes["fields"])
        kept = {name: value for name, value in fields.items() if name not in _HINTS}
        return fill(_ENCODING, {"fields": entries(kept)}) if kept != fields else None

    return rewrite(code, _ENCODING, build)


def _dynamic_sizes(scope: Scope, value: str, type_: str, shape: tuple[str, ...]) -> tuple[list[str], str]:
    """Ops that measure `value` wherever `shape` is dynamic, and the list of their results."""
    lines, sizes = [], []
    for axis, size in enumerate(shape):
        if size == "?":
            sizes.append(scope.fresh("size"))
            lines.append(f"{(position := scope.fresh('axis'))} = arith.constant {axis} : index")
            lines.append(f"{sizes[-1]} = tensor.dim {value}, {position} : {type_}")
    return lines, listed(sizes)


def add_result_dimensions(code: str) -> str:
    scope = Scope(code)
    source = "iree_encoding.unset_encoding ${source:value} : ${from:term} -> ${to:term}"

    def build(holes: Holes) -> list[str] | None:
        tensor = shaped(holes["to"])
        lines, sizes = _dynamic_sizes(scope, holes["source"], holes["from"], tensor.shape if tensor else ())
        return [*lines, f"{fill(source, holes)}{{{sizes}}}"] if sizes else None

    return rewrite_statements(code, source + ";", build)


def sort_into_new_tensors(code: str) -> str:
    scope = Scope(code)
    head = "iree_linalg_ext.sort ${attrs:attrs} dimension(${axis:int})"

    def build(holes: Holes) -> list[str]:
        lines, outputs = [], []
        for value, type_ in zip(split_list(holes["values"]), split_list(holes["types"]), strict=False):
            tensor = shaped(scope.resolve(type_))
            if tensor and tensor.kind == "tensor":
                measures, sizes = _dynamic_sizes(scope, value, type_, tensor.shape)
                value = scope.fresh("sorted")
                lines += [*measures, f"{value} = tensor.empty({sizes}) : {type_}"]
            outputs.append(value)
        return [
            *lines,
            fill(head + " ins($values : $types) outs($new : $types)", holes | {"new": listed(outputs)}),
        ]

    return rewrite_statements(code, head + " outs(${values:values} : $types)", build)


def encoding_to_layout(code: str) -> str:
    def build(holes: Holes) -> str | None:
        layouts = dictionary(holes["fields"]).get("layouts")
        return f"#iree_encoding.layout<{layouts}>" if layouts else None

    return rewrite(code, _ENCODING, build)


def add_encoding_dimensions(code: str) -> str:
    """Each `?` among the iteration sizes needs a value. One that the tensor does not have is given as 1."""
    scope = Scope(code)
    head = "iree_encoding.${op:set_encoding|unset_encoding} ${source:value}"
    types = " : ${from:term} -> ${to:term}"

    def build(holes: Holes) -> list[str] | None:
        is_set = holes["op"] == "set_encoding"
        tensor = shaped(scope.resolve(holes["to" if is_set else "from"]))
        encoding = scope.resolve(tensor.extras[0]) if tensor and tensor.extras else ""
        fields = dictionary(encoding.partition("<")[2][:-1])
        maps = split_list(scope.resolve(fields.get("user_indexing_maps", ""))[1:-1])
        own = (
            maps[index] for index in integers(fields.get("operand_index", ""))[:1] if 0 <= index < len(maps)
        )
        axes = (affine_map(scope.resolve(next(own, ""))) or (0, []))[1] if is_set else []
        lines, values = [], []
        for loop, size in enumerate(split_list(fields.get("iteration_sizes", "")[1:-1])):
            if size == "?":
                values.append(scope.fresh("loop_size"))
                if loop in axes:
                    axis = scope.fresh("axis")
                    lines.append(f"{axis} = arith.constant {axes.index(loop)} : index")
                    lines.append(f"{values[-1]} = tensor.dim {holes['source']}, {axis} : {holes['from']}")
                else:
                    lines.append(f"{values[-1]} = arith.constant 1 : index")
        return [*lines, fill(f"{head} encoding_dims{{{listed(values)}}}{types}", holes)] if values else None

    return rewrite_statements(code, head + types, build)


def add_im2col_k_order(code: str) -> str:
    def build(holes: Holes) -> str:
        order = list(range(len(integers(holes["m"])) + len(integers(holes["k"]))))
        return fill(f"m_pos = [$m] k_pos = [$k] input_k_perm = {order} ins", holes)

    return rewrite(code, "m_pos = [$m] k_pos = [$k] ins", build)


def add_im2col_output_order(code: str) -> str:
    scope, operands = Scope(code), "ins($in) outs(${out:value} : ${type:term})"

    def build(holes: Holes) -> str | None:
        output = shaped(scope.resolve(holes["type"]))
        order = list(range(len(output.shape))) if output else None
        return fill(f"input_k_perm = [$k] output_perm = {order} {operands}", holes) if order else None

    return rewrite(code, f"input_k_perm = [$k] {operands}", build)


def drop_im2col_output_order(code: str) -> str:
    def build(holes: Holes) -> str | None:
        order = integers(holes["order"])
        return fill("input_k_perm = [$k]", holes) if order == sorted(order) else None

    return rewrite(code, "input_k_perm = [$k] output_perm = [$order]", build)


def drop_im2col_k_order(code: str) -> str:
    def build(holes: Holes) -> str | None:
        order = integers(holes["order"])
        return fill("k_pos = [$k] ins", holes) if order == sorted(order) else None

    return rewrite(code, "k_pos = [$k] input_k_perm = [$order] ins", build)


def im2col_output_sizes(code: str) -> str:
    """Offsets with strides become offsets with the sizes that each output dimension is made of."""
    scope = Scope(code)
    window = "strides = [$strides] dilations = [$dilations] kernel_size = [$kernel]"
    rest = (
        "batch_pos = [$batch] m_pos = [$m] k_pos = [$k] input_k_perm = [$order] output_perm = [$out]"
        " ins(${input:value} : ${type:term})"
    )

    def build(holes: Holes) -> str | None:
        source = shaped(scope.resolve(holes["type"]))
        if not source or "?" in source.shape or "%" in holes["kernel"]:
            return None
        strides, dilations, kernel, batch, rows, channels, order = (
            integers(holes[name]) for name in ("strides", "dilations", "kernel", "batch", "m", "k", "order")
        )
        sizes = dict(enumerate(integers(" ".join(source.shape))))
        windows = zip(rows, kernel, strides, dilations, strict=False)
        if not sizes.keys() >= {*batch, *rows, *channels} or 0 in strides or order != sorted(order):
            return None
        m_sizes = [(sizes[axis] - (size - 1) * gap - 1) // step + 1 for axis, size, step, gap in windows]
        k_sizes = dict(zip(rows, kernel, strict=False)) | {axis: sizes[axis] for axis in channels}
        groups, offsets = [[sizes[axis]] for axis in batch], ["0"] * len(batch)
        for name, whole in (
            ("m_offsets", m_sizes),
            ("k_offsets", [k_sizes[axis] for axis in sorted(k_sizes)]),
        ):
            own = split_list(holes[name])
            if len(own) not in (1, len(whole)):
                return None
            groups += [whole] if len(own) == 1 else [[size] for size in whole]
            offsets += own
        return fill(f"{window} offsets = [{listed(offsets)}] output_sizes = {groups} {rest}", holes)

    offsets = "m_offset = [$m_offsets] * [$m_strides] k_offset = [$k_offsets] * [$k_strides]"
    return rewrite(code, f"{window} {offsets} {rest}", build)
