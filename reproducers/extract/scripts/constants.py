"""Folds the constant expressions of a script: literals, and small NumPy arrays built from them."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

MAX_ELEMENTS = 1 << 20
MAX_STRING = 1 << 21
MAX_SPELT = 4096  # Elements that differ, in one argument of a command.


class Unknown:
    """A value that only running the script would give."""


UNKNOWN = Unknown()
DTYPES = {
    "float16": "f16", "float32": "f32", "float64": "f64", "bool": "i1",
    "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64",
    "uint8": "ui8", "uint16": "ui16", "uint32": "ui32", "uint64": "ui64",
}  # fmt: skip

_OPERATORS: Mapping[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: np.power,
    ast.MatMult: np.matmul,
}
_BY_SHAPE = ("zeros", "ones", "full")
_SAME_SIZE = {
    "array", "asarray", "ascontiguousarray", "reshape", "astype", "transpose", "flatten", "ravel", "copy",
    "abs", "exp", "log", "sqrt", "tanh", "floor", "ceil", "sum", "max", "min", "argmax", "argmin", "cumsum",
    "flip", "sort", "ones_like", "zeros_like",
}  # fmt: skip


def cost(value: Any) -> int:
    """Roughly the memory that a folded value takes, in elements."""
    return len(value) if isinstance(value, str | list | tuple) else getattr(value, "size", 0)


def name_of(node: ast.expr) -> str:
    """The last name in `a.b.c` or `a["c"]`."""
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return str(node.slice.value)
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, np.ndarray):
        return {"T": owner.T, "shape": owner.shape}.get(name, UNKNOWN)
    dtype = name.rstrip("_")
    return {"nan": math.nan, "inf": math.inf, "pi": math.pi}.get(name, dtype if dtype in DTYPES else UNKNOWN)


def combine(operation: ast.operator, left: Any, right: Any) -> Any:
    if isinstance(left, str | list | tuple) and isinstance(operation, ast.Add):
        return operator.add(left, right) if len(left) + len(right) < MAX_STRING else UNKNOWN
    if isinstance(left, list) and isinstance(right, int) and isinstance(operation, ast.Mult):
        return left * right if _size(left) * right <= MAX_ELEMENTS else UNKNOWN
    operands = (left, right)
    if not all(isinstance(value, int | float | np.ndarray | np.generic) for value in operands):
        return UNKNOWN
    if not 0 < np.size(left) * np.size(right) <= MAX_ELEMENTS and np.shape(left) != np.shape(right):
        return UNKNOWN
    result = _OPERATORS[type(operation)](left, right)
    return UNKNOWN if isinstance(result, int) and result.bit_length() > 64 else result


def array_call(name: str, owner: Any, args: list[Any], keywords: dict[str, Any]) -> Any:
    """NumPy's constructors and a few of its functions, where the result is known to be small."""
    values = [owner, *args] if isinstance(owner, np.ndarray) else args
    if _size([*values, *keywords.values()]) > MAX_ELEMENTS or not set(keywords) <= {
        "dtype",
        "axis",
        "keepdims",
    }:
        return UNKNOWN
    texts = [value for value in (*values[1:], *keywords.values()) if isinstance(value, str)]
    if any(text not in DTYPES for text in texts):
        return UNKNOWN
    if name in DTYPES:
        return np.asarray(values[0], dtype=name)
    if name in _BY_SHAPE:
        is_small = math.prod(np.ravel(values[0]).tolist()) <= MAX_ELEMENTS
    elif name in ("arange", "linspace", "eye"):
        numbers = [abs(value) for value in values if not isinstance(value, str)]
        step = numbers[2] if name == "arange" and len(numbers) > 2 else 1
        is_small = max(numbers) ** (2 if name == "eye" else 1) / step <= MAX_ELEMENTS
    else:
        is_small = name in _SAME_SIZE and not isinstance(values[0], str)
    if not is_small:
        return UNKNOWN
    return np.asarray(getattr(owner if isinstance(owner, np.ndarray) else np, name)(*args, **keywords))


def _size(value: Any) -> float:
    """How many numbers it holds, counted only up to the limit. Infinite when one is unknown."""
    total, pending = 0, [value]
    while pending and total <= MAX_ELEMENTS:
        item = pending.pop()
        if isinstance(item, list | tuple):
            pending.extend(item)
            total += len(item)
        elif isinstance(item, np.ndarray):
            total += item.size or MAX_ELEMENTS + 1  # Summing an empty array can give one of any size.
        elif isinstance(item, str):
            total += len(item) * 1000  # NumPy would pad every element to the longest.
        elif not isinstance(item, int | float | np.generic):
            return math.inf
    return total


def spelt(value: Any) -> str | None:
    """As iree-run-module takes it."""
    if isinstance(value, bool | int | float):
        return str(value + 0)
    if not isinstance(value, np.ndarray | np.generic) or value.dtype.name not in DTYPES:
        return None
    flat = np.ravel(value)
    flat = flat[:1] if flat.size > MAX_SPELT and (flat == flat[0]).all() else flat
    if flat.size > MAX_SPELT:
        return None
    numbers = " ".join(str(number + 0) for number in flat.tolist())
    return f"{'x'.join([*map(str, value.shape), DTYPES[value.dtype.name]])}={numbers}"
