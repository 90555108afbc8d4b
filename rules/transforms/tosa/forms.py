"""The three ways in which TOSA ops have been written: generic, with a dictionary, and with keywords."""

import re

from rules.engine.ir import edit_ops
from rules.engine.patterns import Holes, fill, rewrite
from rules.engine.text import top_level
from rules.tokens import skip_brackets
from rules.transforms.ir import Op, array, braces, dictionary, integers, rewrite_ops

_ENUMS = {"mode": "resize_mode", "rounding_mode": "rounding_mode", "nan_mode": "nan_mode"}
_ALL = ("tosa.*",)
_KEYWORD = re.compile(r"(?<=\s)[a-z_]\w*\Z")


def _generic(op: Op) -> Op:
    op.generic = True
    for name, kind in _ENUMS.items():
        if op.attributes.get(name, "").isidentifier():
            op.attributes[name] = f"#tosa.{kind}<{op.attributes[name]}>"
    return op


def to_generic(code: str) -> str:
    def terminator(holes: Holes) -> str:
        return fill('"tosa.yield"($values) : ($types) -> ()', holes)

    code = rewrite(code, "tosa.yield ${values:values} : $types", terminator)
    return rewrite_ops(code, _ALL, lambda op: None if op.generic else _generic(op))


def dictionaries_to_generic(code: str) -> str:
    return rewrite_ops(code, _ALL, lambda op: _generic(op) if op.attributes and not op.generic else None)


def _attribute(name: str, value: str) -> str:
    if value.startswith("["):
        return array(integers(value), "i32" if name == "perms" else "i64")
    return f"{value} : i32" if name == "axis" else value


def keywords_to_dictionaries(code: str) -> str:
    def change(op: str) -> str:
        if op.startswith(("tosa.cond_if", "tosa.while_loop")):
            head, brace, regions = op.partition("{")
            return head + brace + keywords_to_dictionaries(regions)
        attributes: dict[str, str] = {}
        first = last = 0
        for begin, end in top_level(op, len(op.partition(" ")[0])):
            keyword, closed = _KEYWORD.search(op, begin, end), skip_brackets(op, end)
            if ":" in op[begin:end] or not closed:
                break
            if keyword:
                attributes[keyword.group()] = _attribute(keyword.group(), op[end + 1 : closed - 1].strip())
                first = first or keyword.start()
            elif first:
                attributes |= dictionary(op[end + 1 : closed - 1])
            last = closed
        return op[:first].rstrip() + braces(attributes) + op[last:] if first else op

    result = edit_ops(code, _ALL, change)
    return rewrite_ops(result, ("tosa.const",), lambda op: None if op.generic else _generic(op))


def strings_to_enums(code: str) -> str:
    def change(op: Op) -> Op | None:
        quoted = {name: value.strip('"') for name in _ENUMS if '"' in (value := op.attributes.get(name, ""))}
        op.attributes |= quoted
        return (_generic(op) if op.generic else op) if quoted else None

    return rewrite_ops(code, _ALL, change)


def enums_to_strings(code: str) -> str:
    def change(op: Op) -> Op | None:
        found = {name: re.search(r"(\w+)>?$", op.attributes.get(name, "")) for name in _ENUMS}
        quoted = {name: f'"{match[1]}"' for name, match in found.items() if match}
        op.attributes |= quoted
        return op if quoted else None

    return rewrite_ops(code, _ALL, change)
