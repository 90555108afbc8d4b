"""Structured control flow."""

import re
from collections.abc import Callable

from rules.engine.patterns import Holes, fill, pattern, rewrite
from rules.engine.text import splice
from rules.tokens import split_list
from rules.transforms.ir import listed

_PARALLEL = "scf.parallel ($variables) = $bounds {$body}"
_OLD_REDUCE = "scf.reduce(${value:value}) : ${type:term} {$region}"


def _change_bodies(code: str, change: Callable[[str], str]) -> str:
    def build(holes: Holes) -> str | None:
        body = change(holes["body"])
        return fill(_PARALLEL, holes | {"body": f" {body} "}) if body != holes["body"] else None

    return rewrite(code, _PARALLEL, build)


def reduce_as_terminator(code: str) -> str:
    """Each reduction was an op of its own. Inner loops come first, so those that remain are this loop's."""

    def change(body: str) -> str:
        reductions = list(pattern(_OLD_REDUCE).find(body))
        rest = splice(body, ((start, end, "") for start, end, _ in reductions))
        if rest.rstrip().endswith("scf.yield"):
            rest = rest.rstrip().removesuffix("scf.yield") + "scf.reduce" * (not reductions)
        if not reductions:
            return rest
        values, types, regions = (
            [holes[key] for _, _, holes in reductions] for key in ("value", "type", "region")
        )
        blocks = listed(f"{{ {region} }}" for region in regions)
        return f"{rest}scf.reduce({listed(values)} : {listed(types)}) {blocks}"

    return _change_bodies(code, change)


def yield_as_terminator(code: str) -> str:
    def reductions(holes: Holes) -> str:
        parts = zip(*(split_list(holes[key]) for key in ("values", "types", "regions")), strict=False)
        return "\n".join(f"scf.reduce({value}) : {type_} {region}" for value, type_, region in parts)

    code = rewrite(code, "scf.reduce(${values:values} : $types) $regions", reductions)
    return _change_bodies(code, lambda body: re.sub(r"scf\.reduce\Z", "scf.yield", body))
