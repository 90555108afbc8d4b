"""Reading and making the constant operands of TOSA ops."""

import re
from collections.abc import Callable, Sequence

from rules.transforms.ir import Op, Scope, dense, integers, rewrite_ops, shaped

Change = Callable[[Op, Scope], bool]


def each(code: str, names: Sequence[str], change: Change) -> str:
    scope = Scope(code)
    return rewrite_ops(code, tuple(names), lambda op: op if change(op, scope) else None)


def element_of(type_: str) -> str:
    """The element type, or the storage type of a quantized one."""
    tensor = shaped(type_)
    element = tensor.element if tensor else type_
    storage = re.match(r"!quant\.\w+<([iu])(\d+)", element)
    return f"{'ui' if storage[1] == 'u' else 'i'}{storage[2]}" if storage else element


def is_float(element: str) -> bool:
    return element.startswith(("f", "bf"))


def shape_of(type_: str) -> tuple[str, ...]:
    tensor = shaped(type_)
    return tensor.shape if tensor else ("*",)


def accumulator(op: Op) -> str:
    """The type that the op's lowering used to accumulate in."""
    element = element_of(op.outputs[0])
    return element if element in ("f16", "i48") else "f32" if is_float(element) else "i32"


def append_constant(op: Op, scope: Scope, stem: str, values: Sequence[object], element: str) -> None:
    """Give the op one more operand: a constant tensor, or a shape if the element type is `index`."""
    is_shape = element == "index"
    type_ = f"!tosa.shape<{len(values)}>" if is_shape else f"tensor<{len(values)}x{element}>"
    name = scope.fresh(stem)
    constant = Op("tosa.const_shape" if is_shape else "tosa.const", name, [], {}, [], [type_])
    constant.attributes["value"] = dense([f"{v}.0" if is_float(element) else v for v in values], element)
    op.before.append(str(constant))
    op.operands.append(name)
    op.inputs.append(type_)


def take_constants(op: Op, scope: Scope, kept: int, count: int) -> list[list[int]] | None:
    """Remove the op's last `count` operands and give their values, if it has them and they are constant."""
    if len(op.operands) != kept + count:
        return None
    found = [scope.constant(value, op.start) or "" for value in op.operands[kept:]]
    whole = [re.sub(r"(?<=\d)\.0*(?:e[-+]0+)?(?![\de])", "", text) for text in found]
    if not all(re.match(r"dense<[][\d\s,-]*>", text) for text in whole):
        return None
    del op.operands[kept:], op.inputs[kept:]
    return [integers(text) for text in whole]
