"""Scripts of the transform dialect."""

import re

from rules.tokens import VALUE, skip_brackets
from rules.transforms.ir import listed

ANY_OP = "!transform.any_op"

_RESULTS = rf"(?P<indent>^[ \t]*)(?:(?P<results>(?:{VALUE}(?::\d+)?(?:, *)?)+) = )?"
# An op of one line whose type is not stated.
_UNTYPED = re.compile(
    rf"{_RESULTS}(?P<op>transform\.(?:structured\.\w+|loop\.(?:peel|pipeline|outline))\b(?P<rest>[^\n]*[^\s{{]))",
    re.MULTILINE,
)
_LOOP_FIRST = {
    "tile_to_forall_op": "tile_using_forall",
    "tile_reduction_using_scf": "tile_reduction_using_for",
    "tile_reduction_using_forall": "tile_reduction_using_forall",
}
_TILING = re.compile(rf"{_RESULTS}transform\.structured\.(?P<name>tile\w*)(?![\w.])", re.MULTILINE)
_NEW_TILING = re.compile(r"transform\.structured\.tile_(?:using_|reduction_using_for\b)|@__transform_main")
_TOP_SEQUENCE = re.compile(
    r"transform\.sequence (?P<mode>failures\(\w+\)) *(?=\{\s*\^\w+\([^:]+: (?P<type>[^)\n]+)\))"
)


def with_handle_types(code: str) -> str:
    def typed(op: re.Match[str]) -> str:
        if re.search(r" : (?:\(!|!|\(\))", op["rest"]):
            return op[0]
        counts = re.findall(rf"{VALUE}(?::(\d+))?", op["results"] or "")
        operands, results = len(re.findall(VALUE, op["rest"])), sum(int(count or 1) for count in counts)
        return f"{op[0]} : ({listed([ANY_OP] * operands)}) -> ({listed([ANY_OP] * results)})"

    if "!pdl.operation" not in code or not re.search(r"transform\.(?:\w+\.)?\w*sequence", code):
        return code
    return _UNTYPED.sub(typed, code).replace("!pdl.operation", ANY_OP)


def with_loops_last(code: str) -> str:
    """The ops were renamed when their results were reordered, except one. So a script that already has
    a new name, or today's entry point, is left alone."""

    def renamed(op: re.Match[str]) -> str:
        names = re.findall(rf"{VALUE}(?::\d+)?", op["results"] or "")
        if op["name"] in _LOOP_FIRST and len(names) > 1:
            names = [*names[1:], names[0]]
        elif op["name"] not in ("tile", "tile_to_scf_for"):
            return op[0]
        name = _LOOP_FIRST.get(op["name"], "tile_using_for")
        return f"{op['indent']}{f'{listed(names)} = ' if names else ''}transform.structured.{name}"

    return code if _NEW_TILING.search(code) else _TILING.sub(renamed, code)


def with_entry_point(code: str) -> str:
    """The old interpreter ran the first sequence that has no operand. Today's starts at a named one."""
    top = None if "transform.with_named_sequence" in code else _TOP_SEQUENCE.search(code)
    end = skip_brackets(code, top.end()) if top else None
    if not top or not end:
        return code
    root = f"%payload_root: {top['type']}"
    wrapped = [
        "module attributes {transform.with_named_sequence} {",
        f"transform.named_sequence @__transform_main({root}) {{",
        f"transform.sequence {root.replace(':', ' :', 1)} {top['mode']} {code[top.end() : end]}",
        "transform.yield\n}\n}",
    ]
    return code[: top.start()] + "\n".join(wrapped) + code[end:]
