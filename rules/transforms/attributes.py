"""Changes to how attributes are spelt. Each takes, for every op, the names of the attributes concerned."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from rules.engine.ir import edit_ops
from rules.engine.patterns import Holes, fill, rewrite
from rules.engine.text import skip_space, top_level
from rules.tokens import skip_brackets
from rules.transforms.ir import array, braces, dense, dictionary, entries, integers, listed

_MFMA_OPERANDS = "${a:value} * ${b:value} + ${c:value}"


def _respell(code: str, ops: dict[str, str], value: str, spell: Callable[[list[int]], str]) -> str:
    def build(name: str, holes: Holes) -> str:
        return f"{name} = {spell(integers(fill(value, holes)))}"

    def change(names: str, op: str) -> str:
        for name in names.split():
            op = rewrite(op, f"{name} = {value}", partial(build, name)) if name in op else op
        return op

    for op, names in ops.items():
        code = edit_ops(code, (op,), partial(change, names)) if op.rstrip("*") in code else code
    return code


def dense_to_array(code: str, **ops: str) -> str:
    return _respell(code, ops, "dense<$values> : tensor<${shape:shape}i64>", array)


def array_to_dense(code: str, **ops: str) -> str:
    return _respell(code, ops, "array<i64$values>", dense)


def list_to_array(code: str, element: str, **ops: str) -> str:
    return _respell(code, ops, "[$values]", partial(array, element=element))


def array_to_list(code: str, element: str, **ops: str) -> str:
    suffix = "" if element == "i64" else f" : {element}"
    return _respell(
        code, ops, f"array<{element}$values>", lambda values: f"[{listed(f'{v}{suffix}' for v in values)}]"
    )


def _groups(op: str, opening: str, names: list[str]) -> Iterator[tuple[int, int, dict[str, str]]]:
    """The op's own bracketed lists that hold any of these attributes."""
    head = re.match(r"[\w.]*", op)
    if op.startswith('"', start := head.end() if head else 0):
        return  # Generic form has not changed.
    for _, begin in top_level(op, start):
        end = skip_brackets(op, begin) if op.startswith(opening, begin) else None
        if (
            end
            and not op[begin - 1].isalnum()
            and (values := dictionary(op[begin + 1 : end - 1])).keys() & names
        ):
            yield begin, end, values


def _in_ops(code: str, ops: dict[str, str], change: Callable[[list[str], str], str]) -> str:
    for name, names in ops.items():
        code = edit_ops(code, (name,), partial(change, names.split())) if name.rstrip("*") in code else code
    return code


def _integer_type(op: str) -> str:
    return "index" if op.startswith(("hal.", "util.")) else "i64"


def to_properties(code: str, **ops: str) -> str:
    """`{inherent, other}` becomes `<inherent> {other}`."""

    def change(names: list[str], op: str) -> str:
        for start, end, values in _groups(op, "{", names):
            # An integer's type is now implied, unless it is part of the value, as a range's is.
            inherent = {
                name: re.sub(rf"^(\d+)\s*:\s*{_integer_type(op)}$", r"\1", values.pop(name))
                for name in names
                if name in values
            }
            inherent = {
                name: re.sub(r"^array<i64:\s*(.*)>$", r"[\1]", value) for name, value in inherent.items()
            }
            head = op[:start].rstrip()
            keyword = " attributes" if head.endswith("attributes") and values else ""
            head = head.removesuffix("attributes").rstrip()
            return f"{head} <{entries(inherent)}>{keyword}{braces(values)}{op[end:]}"
        return op

    return _in_ops(code, ops, change)


def from_properties(code: str, **ops: str) -> str:
    def change(names: list[str], op: str) -> str:
        for start, end, values in _groups(op, "<", names):
            values = {
                name: f"{value} : {_integer_type(op)}" if value.isdigit() else value
                for name, value in values.items()
            }
            if op.startswith("transform.iree.") and "workgroup_size" in values:
                values["workgroup_size"] = array(integers(values["workgroup_size"]))
            if other := re.compile(r"(?:attributes\s*)?(?=\{)").match(op, skip_space(op, end)):
                end = skip_brackets(op, other.end()) or end
                values |= dictionary(op[other.end() + 1 : end - 1])
            keyword = " attributes" if op.startswith("hal.") else ""
            return f"{op[:start].rstrip()}{keyword}{braces(values)}{op[end:]}"
        return op

    return _in_ops(code, ops, change)


def to_keywords(code: str, **ops: str) -> str:
    """`{a = 1 : i32, b, other}` becomes `a = 1 b {other}`, in the order of the names."""

    def change(names: list[str], op: str) -> str:
        for start, end, values in _groups(op, "{", names):
            own = {name: re.sub(r"\s*:\s*i\d+$", "", values.pop(name)) for name in names if name in values}
            keywords = " ".join(entries({name: value}) for name, value in own.items())
            return f"{op[:start].rstrip()} {keywords}{braces(values)}{op[end:]}"
        return op

    return _in_ops(code, ops, change)


def mfma_shape_to_front(code: str) -> str:
    def build(holes: Holes) -> str | None:
        values = dictionary(holes["attrs"])
        shape = [values.pop(name, "").partition(" ")[0] for name in "mnk"]
        operands = fill(_MFMA_OPERANDS, holes)
        return f"amdgpu.mfma {'x'.join(shape)} {operands}{braces(values)}" if all(shape) else None

    return rewrite(code, f"amdgpu.mfma {_MFMA_OPERANDS} {{$attrs}}", build)


def mfma_shape_to_attributes(code: str) -> str:
    def build(holes: Holes) -> str:
        shape = {name: f"{size} : i32" for name, size in zip("mnk", holes["shape"].split("x"), strict=False)}
        values = {"blocks": "1 : i32"} | dictionary(holes["attrs"][1:-1]) | shape
        return f"amdgpu.mfma {fill(_MFMA_OPERANDS, holes)}{braces(values)}"

    return rewrite(code, f"amdgpu.mfma ${{shape:name}} {_MFMA_OPERANDS} ${{attrs:attrs}}", build)


def mfma_keywords(code: str) -> str:
    """Attributes at their defaults are left out, as the printer does."""

    def build(holes: Holes) -> str:
        values = {name: value.partition(" ")[0] for name, value in dictionary(holes["attrs"][1:-1]).items()}
        values["blgp"] = holes["blgp"]
        blocks, *others = (
            f" {name}({value})" * (value not in ("", "0", "none"))
            for name in ("blocks", "abid", "cbsz", "blgp")
            for value in [values.pop(name, "")]
        )
        return f"amdgpu.mfma{blocks} {holes['product']} + {holes['sum']}{''.join(others)}{braces(values)}"

    return rewrite(code, "amdgpu.mfma $product + ${sum:value} ${attrs:attrs} blgp = ${blgp:name}", build)
