"""Linalg."""

import re

from rules.engine.ir import edit_ops
from rules.engine.patterns import Holes, fill, rewrite
from rules.tokens import split_list
from rules.transforms.ir import Scope, listed, shaped

_TRANSPOSED = {
    "matmul_transpose_a": ("m, n, k", "k, m", "k, n", "m, n"),
    "matmul_transpose_b": ("m, n, k", "m, k", "n, k", "m, n"),
    "batch_matmul_transpose_a": ("b, m, n, k", "b, k, m", "b, k, n", "b, m, n"),
    "batch_matmul_transpose_b": ("b, m, n, k", "b, m, k", "b, n, k", "b, m, n"),
}


def yield_from_pad(code: str) -> str:
    return edit_ops(code, ("tensor.pad",), lambda op: op.replace("linalg.yield", "tensor.yield"))


def init_tensor_to_empty(code: str) -> str:
    def build(holes: Holes) -> str:
        return f"tensor.empty({listed(size for size in split_list(holes['sizes']) if size.startswith('%'))})"

    return rewrite(code, "linalg.init_tensor [$sizes]", build)


def empty_to_init_tensor(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        if not (tensor := shaped(scope.resolve(holes["type"]))):
            return None
        values = iter(split_list(holes["sizes"]))
        sizes = listed(next(values, size) if size == "?" else size for size in tensor.shape)
        return f"linalg.init_tensor [{sizes}]" + fill(" $attrs : $type", holes)

    return rewrite(code, "tensor.empty($sizes) ${attrs:attrs} : ${type:term}", build)


def _maps(name: str) -> list[str]:
    dimensions, *results = _TRANSPOSED[name]
    return [f"affine_map<({dimensions}) -> ({result})>" for result in results]


def _numbered(affine_map: str) -> list[int]:
    """A map with its dimensions numbered, to compare maps whatever their names."""
    words = re.findall(r"\w+|[+*]", affine_map)[:64]
    return [words.index(word) for word in words]


def transposed_to_maps(code: str) -> str:
    def build(holes: Holes) -> str:
        name = holes["name"]
        return f"linalg.{name.partition('_transpose')[0]} indexing_maps = [{listed(_maps(name))}]"

    return (
        rewrite(code, f"linalg.${{name:{'|'.join(_TRANSPOSED)}}}", build) if "_transpose_" in code else code
    )


def maps_to_transposed(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        maps = [_numbered(scope.resolve(item)) for item in split_list(holes["maps"])]
        return next(
            (f"linalg.{name}" for name in _TRANSPOSED if maps == list(map(_numbered, _maps(name)))), None
        )

    return rewrite(code, "linalg.${op:matmul|batch_matmul} indexing_maps = [$maps]", build)
