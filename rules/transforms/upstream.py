"""Builtin syntax, and the func, memref, tensor, bufferization and vector dialects."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod

from rules.engine.patterns import Holes, fill, rewrite
from rules.engine.text import Edit, skip_space, splice, substitute
from rules.tokens import skip_brackets, split_list
from rules.transforms.ir import Scope, integers, listed, rewrite_statements, shaped

_CALLS_AND_BRACES = re.compile(r"[{}]|func\.func\b|(?<![\w$.%@^#!\"])call(?:_indirect)?(?= [@%])")


def qualify_nested_calls(code: str) -> str:
    """A bare `call` is understood only directly inside a function."""

    def edits() -> Iterator[Edit]:
        depth = function = 0
        for match in _CALLS_AND_BRACES.finditer(code):
            depth += (match.group() == "{") - (match.group() == "}")
            if match.group() == "func.func":
                function = depth
            elif match.group().startswith("call") and depth > function + 1:
                yield match.start(), match.start(), "func."

    return splice(code, edits()) if "call " in code or "call_indirect" in code else code


def add_type_keyword(code: str) -> str:
    alias = re.compile(r"^[ \t]*+![\w$.-]++\s*=\s*+(?!type\b)", re.MULTILINE)
    return substitute(alias, lambda match: f"{match.group()}type ", code)


def array_segment_sizes(code: str) -> str:
    def build(holes: Holes) -> str:
        sizes = integers(fill("dense<$sizes> : $type", holes))
        return f"operand_segment_sizes = array<i32: {listed(sizes)}>"

    return rewrite(code, "operand_segment_sizes = dense<$sizes> : ${type:term}", build)


def dense_segment_sizes(code: str) -> str:
    def build(holes: Holes) -> str:
        count = len(split_list(holes["sizes"]))
        return f"operand_segment_sizes = dense<[{holes['sizes']}]> : vector<{count}xi32>"

    return rewrite(code, "operand_segment_sizes = array<i32: $sizes>", build)


def properties_to_attributes(code: str, dialects: str = r"\w+") -> str:
    """Properties stand before an op's regions, and attributes after them."""
    edits: list[Edit] = []
    for match in re.finditer(rf'"(?:{dialects})\.[\w.]++"\([^()]*+\)(?:\s*+\[[^][]*+\])?(\s*+)<\{{', code):
        if (end := skip_brackets(code, match.end() - 2)) is None:
            continue
        properties, after = code[match.end() : end - 2], end
        if code.startswith("(", skip_space(code, end)):
            after = skip_brackets(code, skip_space(code, end)) or end
        edits.append((match.start(1), end, ""))
        if code.startswith("{", opening := skip_space(code, after)):
            edits.append((after, opening + 1, f" {{{properties}, "))
        else:
            edits.append((after, after, f" {{{properties}}}"))
    return splice(code, sorted(edits))


def _as_tensor(memref: str) -> str | None:
    type_ = shaped(memref)
    return str(replace(type_, kind="tensor", extras=())) if type_ else None


def materialize_tensor_store(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        tensor = _as_tensor(scope.resolve(holes["type"]))
        template = f"bufferization.materialize_in_destination $t in writable $m : ({tensor}, $type) -> ()"
        return tensor and fill(template, holes)

    return rewrite(code, "memref.tensor_store ${t:value}, ${m:value} : ${type:term}", build)


def add_tensor_type(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        memref = holes["type"]
        tensor = _as_tensor(scope.resolve(memref))
        types = f"{memref} to {tensor}" if holes["op"] == "tensor" else f"{tensor} to {memref}"
        return tensor and fill("bufferization.to_$op $operand : ", holes) + types

    return rewrite(code, "bufferization.to_${op:tensor|memref} $operand : ${type:term};", build)


def drop_tensor_type(code: str) -> str:
    def build(holes: Holes) -> str:
        return (
            fill("bufferization.to_$op $operand : ", holes) + holes["a" if holes["op"] == "tensor" else "b"]
        )

    return rewrite(code, "bufferization.to_${op:tensor|memref} $operand : ${a:term} to ${b:term}", build)


def add_output_shape(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> list[str] | None:
        result = shaped(scope.resolve(holes["to"]))
        if not result:
            return None
        lines, sizes = [], list(result.shape)
        for axis, group in enumerate(map(integers, split_list(holes["groups"]))):
            dynamic = [index for index in group if sizes[index : index + 1] == ["?"]]
            if len(dynamic) > 1:
                return None  # The old form could not say this either.
            for index in dynamic:
                position, whole, divisor, size = (scope.fresh(n) for n in ("axis", "dim", "divisor", "size"))
                static = prod(int(size) for i in group for size in sizes[i : i + 1] if size.isdigit())
                lines += [
                    f"{position} = arith.constant {axis} : index",
                    f"{whole} = {result.kind}.dim {holes['v']}, {position} : {holes['from']}",
                    f"{divisor} = arith.constant {static} : index",
                    f"{size} = arith.divui {whole}, {divisor} : index",
                ]
                sizes[index] = size
        template = f"$v [$groups] output_shape [{listed(sizes)}] $attrs : $from into $to"
        return [*lines, f"{result.kind}.expand_shape {fill(template, holes)}"]

    for dialect in ("tensor", "memref"):
        shape = ".expand_shape ${v:value} [$groups] ${attrs:attrs} : ${from:term} into ${to:term}"
        code = rewrite_statements(code, dialect + shape, build)
    return code


def drop_output_shape(code: str) -> str:
    for dialect in ("tensor", "memref"):
        head = dialect + ".expand_shape ${v:value} [$groups]"
        code = rewrite(code, head + " output_shape [$sizes]", partial(fill, head))
    return code


def add_extracted_type(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> str | None:
        if not (vector := shaped(scope.resolve(holes["type"]))):
            return None
        shape = vector.shape[len(split_list(holes["position"])) :]
        result = replace(vector, shape=shape) if shape else vector.element
        position = re.sub(r"\s*:\s*i\d+", "", holes["position"])
        return fill(f"vector.extract $v[{position}] $attrs : {result} from $type", holes)

    return rewrite(code, "vector.extract ${v:value}[$position] ${attrs:attrs} : ${type:term};", build)


def replace_element_ops(code: str) -> str:
    scope = Scope(code)

    def build(holes: Holes) -> list[str] | None:
        if not (vector := shaped(scope.resolve(holes["type"]))):
            return None
        index, _, index_type = (part.strip() for part in holes["position"].partition(":"))
        lines = []
        if index and index_type != "index":
            lines.append(
                f"{(cast := scope.fresh('position'))} = arith.index_cast {index} : {index_type} to index"
            )
            index = cast
        op, word = ("insert", "into") if "," in holes["v"] else ("extract", "from")
        return [*lines, f"vector.{op} {holes['v']}[{index}] : {vector.element} {word} {holes['type']}"]

    for op in ("vector.extractelement", "vector.insertelement"):
        code = rewrite_statements(code, op + " ${v:values}[$position] : ${type:term}", build)
    return code


def alias_aligned_memref(code: str) -> str:
    """The op had no result, so a cast to the same type provides the value."""
    source = "memref.assume_alignment ${memref:value}, ${bytes:int} : ${type:term}"

    def build(holes: Holes) -> list[str]:
        return [
            fill("memref.assume_alignment $memref, $bytes : $type", holes),
            fill("memref.cast $memref : $type to $type", holes),
        ]

    return rewrite_statements(code, source, build, with_results=True)


def match_output_shape(code: str) -> str:
    """A size must be a value exactly where the type has `?`. One that contradicts the type stays wrong."""
    scope = Scope(code)
    source = "${v:value} [$groups] output_shape [$sizes] ${attrs:attrs} : ${from:term} into ${to:term}"

    def build(op: str, holes: Holes) -> list[str] | None:
        result, sizes = shaped(scope.resolve(holes["to"])), split_list(holes["sizes"])
        if not result or len(sizes) != len(result.shape):
            return None
        lines, matched = [], list(sizes)
        for axis, (size, typed) in enumerate(zip(sizes, result.shape, strict=True)):
            if typed == "?" and size.isdigit():
                matched[axis] = scope.fresh("size")
                lines.append(f"{matched[axis]} = arith.constant {size} : index")
            elif typed.isdigit() and size.startswith("%"):
                matched[axis] = typed
        return [*lines, fill(op, holes | {"sizes": listed(matched)})] if matched != sizes else None

    op = f"tensor.expand_shape {source}"
    return rewrite_statements(code, op, partial(build, op))
