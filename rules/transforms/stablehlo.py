"""MHLO and StableHLO."""

import re

from rules.engine.patterns import Holes, rewrite
from rules.engine.text import substitute
from rules.tokens import split_list
from rules.transforms.ir import Op, braces, dense, dictionary, entries, integers, listed, rewrite_ops

_MHLO = re.compile(r'mhlo(?:(?<=[#!]mhlo)\b(?![\w.]*+\s*=)|(?<![\w$.%@^#!]mhlo)(?=\.[\w.]++(?!"?\s*[=,])))')
_STRUCTS = {
    "mhlo.dot_general": ("dot_dimension_numbers", "#mhlo.dot<"),
    "mhlo.convolution": ("dimension_numbers", "#mhlo.conv<raw "),
    "mhlo.gather": ("dimension_numbers", "#mhlo.gather<"),
    "mhlo.scatter": ("scatter_dimension_numbers", "#mhlo.scatter<"),
}


def dictionaries_to_structs(code: str) -> str:
    def field(value: str) -> str:
        return (
            f"[{listed(integers(value))}]" if value.startswith("dense") else value.partition(":")[0].strip()
        )

    def change(op: Op) -> Op | None:
        name, opening = _STRUCTS[op.name]
        if not op.attributes.get(name, "").startswith("{"):
            return None
        fields = {key: field(value) for key, value in dictionary(op.attributes[name][1:-1]).items()}
        op.attributes[name] = f"{opening}{entries(fields)}>"
        return op

    return rewrite_ops(code, tuple(_STRUCTS), change)


def merge_rng_ops(code: str) -> str:
    def change(op: Op) -> Op:
        op.attributes["rng_distribution"] = f"#mhlo.rng_distribution<{op.name.partition('_')[2].upper()}>"
        op.name = "mhlo.rng"
        return op

    return rewrite_ops(code, ("mhlo.rng_normal", "mhlo.rng_uniform"), change)


def generic_slice(code: str) -> str:
    def build(holes: Holes) -> str:
        ranges = [[*item.replace(" ", "").split(":"), "1", "1"] for item in split_list(holes["ranges"])]
        names = ("start_indices", "limit_indices", "strides")
        attributes = {name: dense([bounds[i] for bounds in ranges]) for i, name in enumerate(names)}
        return f'"stablehlo.slice"({holes["v"]}){braces(attributes | dictionary(holes["attrs"][1:-1]))}'

    return rewrite(code, "stablehlo.slice ${v:value} [$ranges] ${attrs:attrs}", build)


def generic_dot_general(code: str) -> str:
    def build(holes: Holes) -> str:
        clauses = dictionary(holes["clauses"])
        numbers = {
            f"{side}_{kind}_dimensions": dimensions.strip()
            for kind in ("batching", "contracting")
            for side, dimensions in zip(
                ("lhs", "rhs"), clauses.get(f"{kind}_dims", "").split("x"), strict=False
            )
            if dimensions
        }
        attributes = {"dot_dimension_numbers": f"#stablehlo.dot<{entries(numbers)}>"}
        if precisions := split_list(clauses.get("precision", "")[1:-1]):
            attributes["precision_config"] = f"[{listed(f'#stablehlo<precision {p}>' for p in precisions)}]"
        return f'"stablehlo.dot_general"({holes["a"]}, {holes["b"]}){braces(attributes)} :'

    return rewrite(code, "stablehlo.dot_general ${a:value}, ${b:value}, $clauses :", build)


def rename_mhlo(code: str) -> str:
    """Attributes such as `mhlo.sharding` keep their names in StableHLO programs."""
    return substitute(_MHLO, lambda match: "stablehlo", code)
