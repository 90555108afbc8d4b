"""Linalg."""

import re
from functools import partial

from rules.engine.ir import edit_ops
from rules.engine.patterns import Holes, fill, rewrite
from rules.tokens import split_list
from rules.transforms.ir import Op, Scope, listed, rewrite_ops, rewrite_statements, shaped

_NUMBER_TYPE = re.compile(r"(i|f|bf)(\d{1,3})")
_MAPS = (
    "linalg.map ins($ins) outs(${out:value} : $type) ${attrs:attrs} ($arguments)",
    "linalg.map outs(${out:value} : $type) ${attrs:attrs} ($arguments)",
)
_FORMS = {
    "matmul": ("m, n, k", "m, k", "k, n", "m, n"),
    "batch_matmul": ("b, m, n, k", "b, m, k", "b, k, n", "b, m, n"),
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
    dimensions, *results = _FORMS[name]
    return [f"affine_map<({dimensions}) -> ({result})>" for result in results]


def _numbered(affine_map: str) -> list[int]:
    """A map with its dimensions numbered, to compare maps whatever their names."""
    words = re.findall(r"\w+|[+*]", affine_map)[:64]
    return [words.index(word) for word in words]


def transposed_to_maps(code: str) -> str:
    def build(holes: Holes) -> str:
        name = holes["name"]
        return f"linalg.{name.partition('_transpose')[0]} indexing_maps = [{listed(_maps(name))}]"

    return rewrite(
        code, f"linalg.${{name:{'|'.join(name for name in _FORMS if 'transpose' in name)}}}", build
    )


def maps_to_transposed(code: str) -> str:
    scope = Scope(code)

    def name_for(maps: str) -> str | None:
        numbered = [_numbered(scope.resolve(item)) for item in split_list(maps)]
        return next(
            (f"linalg.{name}" for name in _FORMS if numbered == list(map(_numbered, _maps(name)))), None
        )

    def generic(op: Op) -> Op | None:
        name = name_for(op.attributes.get("indexing_maps", "")[1:-1])
        if name is None or name == op.name:
            return None
        op.name = name
        del op.attributes["indexing_maps"]
        return op

    code = rewrite_ops(code, ("linalg.matmul", "linalg.batch_matmul"), generic)
    custom = "linalg.${op:matmul|batch_matmul} indexing_maps = [$maps]"
    return rewrite(code, custom, lambda holes: name_for(holes["maps"]))


def add_map_output(code: str) -> str:
    scope = Scope(code)

    def build(source: str, holes: Holes) -> str | None:
        arguments, output = split_list(holes["arguments"]), shaped(scope.resolve(holes["type"]))
        if not output or len(arguments) != holes.get("ins", "").count("%"):
            return None
        return fill(
            source, holes | {"arguments": listed([*arguments, f"{scope.fresh('init')}: {output.element}"])}
        )

    for source in _MAPS:
        code = rewrite(code, source, partial(build, source))
    return code


def drop_map_output(code: str) -> str:
    def build(source: str, holes: Holes) -> str | None:
        arguments = split_list(holes["arguments"])
        has_output = len(arguments) > holes.get("ins", "").count("%")
        return fill(source, holes | {"arguments": listed(arguments[:-1])}) if has_output else None

    for source in _MAPS:
        code = rewrite(code, source, partial(build, source))
    return code


def _respell_iterators(code: str, old: str, new: str) -> str:
    """Only in generic form: the op's own form still has strings."""

    def change(op: Op) -> Op | None:
        types = op.attributes.get("iterator_types", "")
        op.attributes["iterator_types"] = re.sub(old, new, types)
        return op if op.generic and op.attributes["iterator_types"] != types else None

    return rewrite_ops(code, ("linalg.generic",), change)


def iterators_to_enums(code: str) -> str:
    return _respell_iterators(code, r'"(\w+)"', r"#linalg.iterator_type<\1>")


def iterators_to_strings(code: str) -> str:
    return _respell_iterators(code, r"#linalg\.iterator_type<(\w+)>", r'"\1"')


def cast_fill_value(code: str) -> str:
    """The op once converted its value to the element type by itself, as a signed number."""
    scope = Scope(code)
    source = "linalg.fill ${attrs:attrs} ins(${value:value} : ${from:name}) outs(${out:value} : ${type:term})"

    def build(holes: Holes) -> list[str] | None:
        tensor = shaped(scope.resolve(holes["type"]))
        old, new = (
            _NUMBER_TYPE.fullmatch(type_)
            for type_ in (holes["from"], scope.resolve(tensor.element) if tensor else "")
        )
        if not old or not new or (old[1] == "i", old[2]) == (new[1] == "i", new[2]):
            return None
        is_wider = int(new[2]) > int(old[2])
        cast = {
            (False, False): "extf" if is_wider else "truncf",
            (True, True): "extsi" if is_wider else "trunci",
            (True, False): "sitofp",
            (False, True): "fptosi",
        }[old[1] == "i", new[1] == "i"]
        value = scope.fresh("cast")
        return [
            f"{value} = arith.{cast} {holes['value']} : {old[0]} to {new[0]}",
            fill(source, holes | {"value": value, "from": new[0]}),
        ]

    return rewrite_statements(code, source, build)
