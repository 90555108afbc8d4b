"""The tiling levels of CPU code generation, once told apart by their number and now by name."""

from rules.engine.patterns import Holes, rewrite
from rules.tokens import split_list
from rules.transforms.ir import dictionary, entries, listed

_VECTOR = ("vector_common_parallel", "vector_reduction", "vector_inner_parallel")
_LEVELS = {
    **{count + 1: ("distribution", *_VECTOR[:count]) for count in range(4)},
    6: ("distribution", "cache_parallel", "cache_reduction", *_VECTOR),
}


def name_levels(code: str) -> str:
    def build(holes: Holes) -> str | None:
        sizes = split_list(holes["sizes"])
        if not (names := _LEVELS.get(len(sizes))):
            return None
        return f"#iree_cpu.lowering_config<{entries(dict(zip(names, sizes, strict=True)))}>"

    return rewrite(code, "#iree_codegen.lowering_config<tile_sizes = [$sizes]>", build)


def number_levels(code: str) -> str:
    def build(holes: Holes) -> str | None:
        levels = dictionary(holes["levels"])
        names = _LEVELS.get(len(levels), ())
        if not names or levels.keys() != set(names):
            return None
        return f"#iree_codegen.lowering_config<tile_sizes = [{listed(levels[name] for name in names)}]>"

    return rewrite(code, "#iree_cpu.lowering_config<$levels>", build)
