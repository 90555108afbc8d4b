"""IREE's Util and Flow dialects."""

from rules.engine.ir import edit_ops
from rules.engine.patterns import Holes, fill, rewrite
from rules.engine.text import name_pattern, substitute


def wrap_dispatch_tensor(code: str) -> str:
    def build(holes: Holes) -> str | None:
        is_current = holes["type"].startswith(("tensor<", "!"))
        return None if is_current else fill("!flow.dispatch.tensor<$access:tensor<$type>>", holes)

    return rewrite(code, "!flow.dispatch.tensor<${access:name}:$type>", build)


def util_functions_to_func(code: str) -> str:
    code = edit_ops(
        code, ("util.initializer",), lambda op: op.replace("util.return", "util.initializer.return")
    )
    names = name_pattern(["util.func", "util.call", "util.return"])
    return substitute(names, lambda match: match.group().replace("util", "func"), code)
