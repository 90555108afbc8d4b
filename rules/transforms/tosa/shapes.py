"""On the way to TOSA 1.0, shapes became operands and ranks had to agree."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rules.tokens import VALUE
from rules.transforms.ir import Op, Scope, array, integers, rewrite_ops, shaped
from rules.transforms.tosa.operands import (
    accumulator,
    append_constant,
    each,
    shape_of,
    take_constants,
)

_BROADCASTING = (
    "add sub mul pow maximum minimum int_div equal greater greater_equal select arithmetic_right_shift "
    "bitwise_and bitwise_or bitwise_xor logical_and logical_or logical_xor "
    "logical_left_shift logical_right_shift"
)


def drop_unused_shapes(code: str) -> str:
    """Shape constants whose values have moved into attributes, on builds that have no such op."""

    def clean(function: str) -> str:
        uses = Counter(match.group() for match in re.finditer(VALUE, function))
        return rewrite_ops(function, ("tosa.const_shape",), lambda op: "" if uses[op.results] == 1 else None)

    return "".join(map(clean, re.split(r"(?=\.func\b)", code)))


def shapes_forward(code: str, **ops: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        names = ops[op.name].split()
        if len(op.operands) != 1 or not op.attributes.keys() >= set(names):
            return False
        for name in names:
            append_constant(op, scope, name, integers(op.attributes.pop(name)), "index")
        return True

    return each(code, list(ops), change)


def shapes_backward(code: str, **ops: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        names = ops[op.name].split()
        shapes = take_constants(op, scope, 1, len(names))
        op.attributes |= dict(zip(names, map(array, shapes or ()), strict=False))
        return bool(shapes)

    return each(code, list(ops), change)


def _swap_padding(op: Op, scope: Scope, element: str) -> bool:
    rest = op.operands[2:], op.inputs[2:]
    del op.operands[2:], op.inputs[2:]
    if not (padding := take_constants(op, scope, 1, 1)):
        return False
    append_constant(op, scope, "padding", padding[0], element)
    op.operands += rest[0]
    op.inputs += rest[1]
    return True


def padding_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        return "!tosa.shape" not in "".join(op.inputs) and _swap_padding(op, scope, "index")

    return each(code, ["tosa.pad"], change)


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

    return each(code, ["tosa.pad"], change)


def _reshape(op: Op, scope: Scope, index: int, shape: Sequence[str]) -> None:
    """Pass an operand through a reshape."""
    if tensor := shaped(op.inputs[index]):
        name, type_ = scope.fresh("reshaped"), str(replace(tensor, shape=tuple(shape)))
        sizes = {"new_shape": array([size.replace("?", "-1") for size in shape])}
        op.before.append(
            str(Op("tosa.reshape", name, [op.operands[index]], sizes, [op.inputs[index]], [type_]))
        )
        op.operands[index], op.inputs[index] = name, type_


def equalize_ranks(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        shapes = [shape_of(type_) for type_ in op.inputs[: 3 if op.name == "tosa.select" else 2]]
        rank = max(map(len, shapes), default=0)
        for index, shape in enumerate(shapes):
            if len(shape) < rank and ("*",) not in shapes:
                _reshape(op, scope, index, ("1",) * (rank - len(shape)) + shape)
        return bool(op.before)

    return each(code, [f"tosa.{name}" for name in _BROADCASTING.split()], change)


def fully_connected_to_convolution(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        result = shaped(op.outputs[0]) if len(op.inputs) == 3 and op.outputs else None
        if not result or any(len(shape_of(type_)) != 2 for type_ in (*op.inputs[:2], op.outputs[0])):
            return False
        for index in (0, 1):
            rows, columns = shape_of(op.inputs[index])
            _reshape(op, scope, index, (rows, "1", "1", columns))
        image = str(replace(result, shape=(result.shape[0], "1", "1", result.shape[1])))
        window = {"pad": array([0] * 4), "stride": array([1, 1]), "dilation": array([1, 1])}
        attributes = op.attributes | window | {"acc_type": accumulator(op)}
        name = scope.fresh("product")
        op.before.append(str(Op("tosa.conv2d", name, op.operands, attributes, op.inputs, [image])))
        op.name, op.operands, op.inputs = "tosa.reshape", [name], [image]
        op.attributes = {"new_shape": array([size.replace("?", "-1") for size in result.shape])}
        return True

    return each(code, ["tosa.fully_connected"], change)


def permutation_forward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        permutation = take_constants(op, scope, 1, 1)
        op.attributes |= {"perms": array(permutation[0], "i32")} if permutation else {}
        return bool(permutation)

    return each(code, ["tosa.transpose"], change)


def permutation_backward(code: str) -> str:
    def change(op: Op, scope: Scope) -> bool:
        if "perms" in op.attributes:
            append_constant(op, scope, "perms", integers(op.attributes.pop("perms")), "i32")
        return bool(op.before)

    return each(code, ["tosa.transpose"], change)
