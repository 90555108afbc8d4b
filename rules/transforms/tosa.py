"""On the way to TOSA 1.0, attributes became constant operands. Each `_forward` has its `_backward`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from rules.tokens import VALUE
from rules.transforms.ir import Op, Scope, array, dense, dictionary, integers, listed, rewrite_ops, shaped

Change = Callable[[Op, Scope], bool]

_CONVOLUTIONS = ("tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d", "tosa.transpose_conv2d")
# For each op: how many operands it had, its old attribute, and that attribute's fields.
_ZERO_POINTS = {
    **dict.fromkeys(_CONVOLUTIONS, (3, "conv_quant", ("input_zp", "weight_zp"))),
    "tosa.matmul": (2, "matmul_quant", ("a_zp", "b_zp")),
    "tosa.negate": (1, "unary_quant", ("input_zp", "output_zp")),
    "tosa.avg_pool2d": (1, "unary_quant", ("input_zp", "output_zp")),
}
_BROADCASTING = (
    "add sub mul pow maximum minimum int_div equal greater greater_equal select arithmetic_right_shift "
    "bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor "
    "logical_left_shift logical_right_shift"
)


def _each(code: str, names: Sequence[str], change: Change) -> str:
    scope = Scope(code)
    return rewrite_ops(code, tuple(names), lambda op: op if change(op, scope) else None)


def _element(type_: str) -> str:
    """The element type, or the storage type of a quantized one."""
    tensor = shaped(type_)
    element = tensor.element if tensor else type_
    storage = re.match(r"!quant\.\w+<([iu])(\d+)", element)
    return f"{'ui' if storage[1] == 'u' else 'i'}{storage[2]}" if storage else element


def _is_float(element: str) -> bool:
    return element.startswith(("f", "bf"))


def _append(op: Op, scope: Scope, stem: str, values: Sequence[object], element: str) -> None:
    """Give the op one more operand: a constant tensor, or a shape if the element type is `index`."""
    is_shape = element == "index"
    type_ = f"!tosa.shape<{len(values)}>" if is_shape else f"tensor<{len(values)}x{element}>"
    name = scope.fresh(stem)
    constant = Op("tosa.const_shape" if is_shape else "tosa.const", name, [], {}, [], [type_])
    constant.attributes["value"] = dense([f"{v}.0" if _is_float(element) else v for v in values], element)
    op.before.append(str(constant))
    op.operands.append(name)
    op.inputs.append(type_)


def _take(op: Op, scope: Scope, kept: int, count: int) -> list[list[int]] | None:
    """Remove the op's last `count` operands and give their values, if it has them and they are constant."""
    if len(op.operands) != kept + count:
        return None
    found = [scope.constant(value, op.start) or "" for value in op.operands[kept:]]
    whole = [re.sub(r"(?<=\d)\.0*(?:e[-+]0+)?(?![\de])", "", text) for text in found]
    if not all(re.match(r"dense<[][\d\s,-]*>", text) for text in whole):
        return None
    del op.operands[kept:], op.inputs[kept:]
    return [integers(text) for text in whole]


def drop_unused_shapes(code: str) -> str:
    """Shape constants whose values have moved into attributes, on builds that have no such op."""
    functions = re.split(r"(?=\.func\b)", code)
    for index, function in enumerate(functions):
        if "tosa.const_shape" in function:
            uses = Counter(match.group() for match in re.finditer(VALUE, function))
            functions[index] = rewrite_ops(
                function,
                ("tosa.const_shape",),
                lambda op, uses=uses: "" if uses[op.results] == 1 else None,  # type: ignore[misc]
            )
    return "".join(functions)


def shapes_forward(code: str, **ops: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        names = ops[op.name].split()
        if len(op.operands) != 1 or not op.attributes.keys() >= set(names):
            return False
        for name in names:
            _append(op, scope, name, integers(op.attributes.pop(name)), "index")
        return True

    return _each(code, list(ops), change)


def shapes_backward(code: str, **ops: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        names = ops[op.name].split()
        shapes = _take(op, scope, 1, len(names))
        op.attributes |= dict(zip(names, map(array, shapes or ()), strict=False))
        return bool(shapes)

    return _each(code, list(ops), change)


def _swap_padding(op: Op, scope: Scope, element: str) -> bool:
    rest = op.operands[2:], op.inputs[2:]
    del op.operands[2:], op.inputs[2:]
    if not (padding := _take(op, scope, 1, 1)):
        return False
    _append(op, scope, "padding", padding[0], element)
    op.operands += rest[0]
    op.inputs += rest[1]
    return True


def padding_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        return "!tosa.shape" not in "".join(op.inputs) and _swap_padding(op, scope, "index")

    return _each(code, ["tosa.pad"], change)


def padding_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if "!tosa.shape" not in "".join(op.inputs) or not _swap_padding(op, scope, "i64"):
            return False
        values = integers(op.before[0].partition("dense")[2].partition(">")[0])
        rows = [values[index : index + 2] for index in range(0, len(values), 2)]
        op.inputs[1] = f"tensor<{len(rows)}x2xi64>"
        value = {"value": f"dense<{rows}> : {op.inputs[1]}"}
        op.before = [str(Op("tosa.const", op.operands[1], [], value, [], [op.inputs[1]]))]
        return True

    return _each(code, ["tosa.pad"], change)


def _reshape(op: Op, scope: Scope, index: int, shape: Sequence[str]) -> None:
    """Pass an operand through a reshape."""
    if tensor := shaped(op.inputs[index]):
        name, type_ = scope.fresh("reshaped"), str(replace(tensor, shape=tuple(shape)))
        sizes = {"new_shape": array([size.replace("?", "-1") for size in shape])}
        op.before.append(
            str(Op("tosa.reshape", name, [op.operands[index]], sizes, [op.inputs[index]], [type_]))
        )
        op.operands[index], op.inputs[index] = name, type_


def _shape(type_: str) -> tuple[str, ...]:
    tensor = shaped(type_)
    return tensor.shape if tensor else ("*",)


def equalize_ranks(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        shapes = [_shape(type_) for type_ in op.inputs[: 3 if op.name == "tosa.select" else 2]]
        rank = max(map(len, shapes), default=0)
        for index, shape in enumerate(shapes):
            if len(shape) < rank and ("*",) not in shapes:
                _reshape(op, scope, index, ("1",) * (rank - len(shape)) + shape)
        return bool(op.before)

    return _each(code, [f"tosa.{name}" for name in _BROADCASTING.split()], change)


def fully_connected_to_convolution(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        result = shaped(op.outputs[0]) if len(op.inputs) == 3 and op.outputs else None
        if not result or any(len(_shape(type_)) != 2 for type_ in (*op.inputs[:2], op.outputs[0])):
            return False
        for index in (0, 1):
            rows, columns = _shape(op.inputs[index])
            _reshape(op, scope, index, (rows, "1", "1", columns))
        image = str(replace(result, shape=(result.shape[0], "1", "1", result.shape[1])))
        window = {"pad": array([0] * 4), "stride": array([1, 1]), "dilation": array([1, 1])}
        attributes = op.attributes | window | {"acc_type": _accumulator(op)}
        name = scope.fresh("product")
        op.before.append(str(Op("tosa.conv2d", name, op.operands, attributes, op.inputs, [image])))
        op.name, op.operands, op.inputs = "tosa.reshape", [name], [image]
        op.attributes = {"new_shape": array([size.replace("?", "-1") for size in result.shape])}
        return True

    return _each(code, ["tosa.fully_connected"], change)


def _accumulator(op: Op) -> str:
    """The type that the op's lowering used to accumulate in."""
    element = _element(op.outputs[0])
    return element if element in ("f16", "i48") else "f32" if _is_float(element) else "i32"


def add_accumulator(code: str, ops: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        missing = "acc_type" not in op.attributes and bool(op.outputs)
        op.attributes |= {"acc_type": _accumulator(op)} if missing else {}
        return missing

    return _each(code, ops.split(), change)


def shift_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if len(op.operands) != 2:
            return False
        _append(op, scope, "shift", integers(op.attributes.pop("shift", "0")), "i8")
        return True

    return _each(code, ["tosa.mul"], change)


def shift_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        shift = _take(op, scope, 2, 1)
        op.attributes |= {"shift": f"{listed(shift[0])} : i8"} if shift else {}
        return bool(shift)

    return _each(code, ["tosa.mul"], change)


def _fields(attribute: str) -> dict[str, list[int]]:
    """The fields of `#tosa.conv_quant<input_zp = 1>`, which was once a dictionary."""
    body = re.sub(r"^[^<{]*.|.$", "", attribute)
    return {name: integers(value) for name, value in dictionary(body).items()}


def zero_points_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        count, _, names = _ZERO_POINTS.get(op.name, (2, "", ("input_zp",)))
        if len(op.operands) != count or not op.outputs:
            return False
        known = _fields(op.attributes.pop("quantization_info", ""))
        op.attributes.pop("out_shape", None)  # The result's type says the same.
        for name, type_ in zip(
            names, [op.inputs[0], op.inputs[1] if count > 1 else op.outputs[0]], strict=False
        ):
            _append(op, scope, name, known.get(name, [0]), _element(type_))
        return True

    return _each(code, [*_ZERO_POINTS, "tosa.pad"], change)


def zero_points_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        count, kind, names = _ZERO_POINTS.get(op.name, (2, "pad_quant", ("input_zp",)))
        points = _take(op, scope, count, len(names))
        if not points or not all(points) or not op.outputs:
            return False
        if not _is_float(_element(op.inputs[0])):
            fields = ", ".join(f"{name} = {point[0]}" for name, point in zip(names, points, strict=True))
            op.attributes["quantization_info"] = f"#tosa.{kind}<{fields}>"
        elif points != [[0]] * len(names):
            return False
        if op.name == "tosa.transpose_conv2d":
            op.attributes["out_shape"] = array([size.replace("?", "-1") for size in _shape(op.outputs[0])])
        return True

    return _each(code, [*_ZERO_POINTS, "tosa.pad"], change)


def rescale_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if len(op.operands) != 1 or not op.outputs:
            return False
        multiplier = "i32" if op.attributes.get("scale32") == "true" else "i16"
        elements = (multiplier, "i8", _element(op.inputs[0]), _element(op.outputs[0]))
        for name, element in zip(("multiplier", "shift", "input_zp", "output_zp"), elements, strict=True):
            _append(op, scope, name, integers(op.attributes.pop(name, "0")), element)
        double = op.attributes.pop("double_round", "") == "true"
        op.attributes["rounding_mode"] = '"DOUBLE_ROUND"' if double else '"SINGLE_ROUND"'
        for name, element in zip(("input_unsigned", "output_unsigned"), elements[2:], strict=True):
            op.attributes.setdefault(name, str(element.startswith("u")).lower())
        return True

    return _each(code, ["tosa.rescale"], change)


def rescale_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        values = _take(op, scope, 1, 4)
        if not values or not all(values):
            return False
        op.attributes |= {
            "multiplier": array(values[0], "i32"),
            "shift": array(values[1], "i8"),
            "input_zp": f"{values[2][0]} : i32",
            "output_zp": f"{values[3][0]} : i32",
            "double_round": str("DOUBLE" in op.attributes.pop("rounding_mode", "")).lower(),
        }
        return True

    return _each(code, ["tosa.rescale"], change)


def permutation_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        permutation = _take(op, scope, 1, 1)
        op.attributes |= {"perms": array(permutation[0], "i32")} if permutation else {}
        return bool(permutation)

    return _each(code, ["tosa.transpose"], change)


def permutation_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if "perms" in op.attributes:
            _append(op, scope, "perms", integers(op.attributes.pop("perms")), "i32")
        return bool(op.before)

    return _each(code, ["tosa.transpose"], change)


def _clamped(bound: str, element: str) -> str:
    """The old bounds were f32 or i64 whatever the tensor held, and so could be beyond its range."""
    if element == "f32":
        return bound
    if _is_float(element):
        limit = {"f16": 65504.0, "bf16": 3.3895314e38}.get(element, float("inf"))
        infinite = {"0x7F800000": limit, "0xFF800000": -limit}
        value = float(bound) if re.fullmatch(r"-?[\d]+\.\d*(?:[eE][-+]?\d+)?", bound) else infinite.get(bound)
        return bound if value is None else f"{max(-limit, min(limit, value)):.9e}"
    bits = min(64, int(re.sub(r"\D", "", element)[:3] or 64)) or 1
    low, high = (0, 2**bits - 1) if element.startswith("u") else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    return str(max(low, min(high, next(iter(integers(bound)), 0))))


def clamp_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if not op.inputs or not op.attributes.keys() >= {"min_fp", "max_fp", "min_int", "max_int"}:
            return False
        element = _element(op.inputs[0])
        for side in ("min", "max"):
            real, whole = op.attributes.pop(f"{side}_fp"), op.attributes.pop(f"{side}_int")
            bound = (real if _is_float(element) else whole).partition(":")[0].strip()
            op.attributes[f"{side}_val"] = f"{_clamped(bound, element)} : {element}"
        return True

    return _each(code, ["tosa.clamp"], change)


def clamp_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if not op.inputs or not op.attributes.keys() >= {"min_val", "max_val"}:
            return False
        is_float = _is_float(_element(op.inputs[0]))
        for side in ("min", "max"):
            bound = op.attributes.pop(f"{side}_val").partition(":")[0].strip()
            bound = {"0x7C00": "0x7F800000", "0xFC00": "0xFF800000"}.get(bound, bound)  # Infinities of f16.
            op.attributes[f"{side}_fp"] = f"{bound if is_float else '0.0'} : f32"
            op.attributes[f"{side}_int"] = f"{'0' if is_float else bound} : i64"
        return True

    return _each(code, ["tosa.clamp"], change)
