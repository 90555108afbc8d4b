"""IREE's Util and Flow dialects."""

from rules.engine.ir import edit_ops
from rules.engine.patterns import Holes, fill, rewrite
from rules.engine.text import name_pattern, substitute
from rules.tokens import split_list
from rules.transforms.ir import listed, shaped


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


def static_slice_sizes(code: str) -> str:
    """A size given as a value, where the stored tensor's type has a number for it."""
    source = "flow.dispatch.tensor.store $operands sizes = [$sizes]$strides : ${type:term}"

    def build(holes: Holes) -> str | None:
        sizes, tensor = split_list(holes["sizes"]), shaped(holes["type"])
        if not tensor or len(tensor.shape) != len(sizes):
            return None
        pairs = zip(sizes, tensor.shape, strict=True)
        static = [known if size.startswith("%") and known.isdigit() else size for size, known in pairs]
        return fill(source, holes | {"sizes": listed(static)}) if static != sizes else None

    return rewrite(code, source, build)
