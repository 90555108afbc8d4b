"""MHLO and StableHLO."""

from collections.abc import Sequence

from rules.engine.patterns import Holes, rewrite
from rules.tokens import split_list
from rules.transforms.ir import braces, listed


def dense(values: Sequence[object], element: str = "i64") -> str:
    return f"dense<{f'[{listed(values)}]' if values else ''}> : tensor<{len(values)}x{element}>"


def generic_slice(code: str) -> str:
    def build(holes: Holes) -> str:
        ranges = [[*item.replace(" ", "").split(":"), "1", "1"] for item in split_list(holes["ranges"])]
        names = ("start_indices", "limit_indices", "strides")
        attributes = {name: dense([bounds[i] for bounds in ranges]) for i, name in enumerate(names)}
        return f'"stablehlo.slice"({holes["v"]}){braces(attributes)}'

    return rewrite(code, "stablehlo.slice ${v:value} [$ranges]", build)
