"""On the way to TOSA 1.0, zero points, shifts and scales became operands."""

import re

from rules.transforms.ir import Op, Scope, array, dictionary, integers, listed
from rules.transforms.tosa.operands import (
    accumulator,
    append_constant,
    each,
    element_of,
    is_float,
    shape_of,
    take_constants,
)

_CONVOLUTIONS = ("tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d", "tosa.transpose_conv2d")
# For each op: how many operands it had, its old attribute, and that attribute's fields.
_ZERO_POINTS = {
    **dict.fromkeys(_CONVOLUTIONS, (3, "conv_quant", ("input_zp", "weight_zp"))),
    "tosa.matmul": (2, "matmul_quant", ("a_zp", "b_zp")),
    "tosa.negate": (1, "unary_quant", ("input_zp", "output_zp")),
    "tosa.avg_pool2d": (1, "unary_quant", ("input_zp", "output_zp")),
}


def add_accumulator(code: str, ops: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        missing = "acc_type" not in op.attributes and bool(op.outputs)
        op.attributes |= {"acc_type": accumulator(op)} if missing else {}
        return missing

    return each(code, ops.split(), change)


def shift_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if len(op.operands) != 2:
            return False
        append_constant(op, scope, "shift", integers(op.attributes.pop("shift", "0")), "i8")
        return True

    return each(code, ["tosa.mul"], change)


def shift_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        shift = take_constants(op, scope, 2, 1)
        op.attributes |= {"shift": f"{listed(shift[0])} : i8"} if shift else {}
        return bool(shift)

    return each(code, ["tosa.mul"], change)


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
            append_constant(op, scope, name, known.get(name, [0]), element_of(type_))
        return True

    return each(code, [*_ZERO_POINTS, "tosa.pad"], change)


def zero_points_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        count, kind, names = _ZERO_POINTS.get(op.name, (2, "pad_quant", ("input_zp",)))
        points = take_constants(op, scope, count, len(names))
        if not points or not all(points) or not op.outputs:
            return False
        if not is_float(element_of(op.inputs[0])):
            fields = ", ".join(f"{name} = {point[0]}" for name, point in zip(names, points, strict=True))
            op.attributes["quantization_info"] = f"#tosa.{kind}<{fields}>"
        elif points != [[0]] * len(names):
            return False
        if op.name == "tosa.transpose_conv2d":
            op.attributes["out_shape"] = array([size.replace("?", "-1") for size in shape_of(op.outputs[0])])
        return True

    return each(code, [*_ZERO_POINTS, "tosa.pad"], change)


def rescale_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if len(op.operands) != 1 or not op.outputs:
            return False
        multiplier = "i32" if op.attributes.get("scale32") == "true" else "i16"
        elements = (multiplier, "i8", element_of(op.inputs[0]), element_of(op.outputs[0]))
        for name, element in zip(("multiplier", "shift", "input_zp", "output_zp"), elements, strict=True):
            append_constant(op, scope, name, integers(op.attributes.pop(name, "0")), element)
        double = op.attributes.pop("double_round", "") == "true"
        op.attributes["rounding_mode"] = '"DOUBLE_ROUND"' if double else '"SINGLE_ROUND"'
        for name, element in zip(("input_unsigned", "output_unsigned"), elements[2:], strict=True):
            op.attributes.setdefault(name, str(element.startswith("u")).lower())
        return True

    return each(code, ["tosa.rescale"], change)


def rescale_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        values = take_constants(op, scope, 1, 4)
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

    return each(code, ["tosa.rescale"], change)


def _clamped(bound: str, element: str) -> str:
    """The old bounds were f32 or i64 whatever the tensor held, and so could be beyond its range."""
    if element == "f32":
        return bound
    if is_float(element):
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
        element = element_of(op.inputs[0])
        for side in ("min", "max"):
            real, whole = op.attributes.pop(f"{side}_fp"), op.attributes.pop(f"{side}_int")
            bound = (real if is_float(element) else whole).partition(":")[0].strip()
            op.attributes[f"{side}_val"] = f"{_clamped(bound, element)} : {element}"
        return True

    return each(code, ["tosa.clamp"], change)


def clamp_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if not op.inputs or not op.attributes.keys() >= {"min_val", "max_val"}:
            return False
        floating = is_float(element_of(op.inputs[0]))
        for side in ("min", "max"):
            bound = op.attributes.pop(f"{side}_val").partition(":")[0].strip()
            bound = {"0x7C00": "0x7F800000", "0xFC00": "0xFF800000"}.get(bound, bound)  # Infinities of f16.
            op.attributes[f"{side}_fp"] = f"{bound if floating else '0.0'} : f32"
            op.attributes[f"{side}_int"] = f"{'0' if floating else bound} : i64"
        return True

    return each(code, ["tosa.clamp"], change)
