"""Reads the types of an op's operands and results from the common layouts of its text."""

import re

from rules import tokens
from rules.value_types import read_type

VALUE = re.compile(tokens.VALUE)

_NESTING = re.compile(rf"{tokens.STRING}|{tokens.COMMENT}|->|[<>]=|[][<>(){{}},:]|\b(?:to|into|from)\b")
_NAME = re.compile(r'"?([\w.]+)')
_GROUP = re.compile(r"\b(?:ins|outs) ?\(")
_SUBSCRIPT = re.compile(r"\[[^\[\]]*+\]")
_LOCATION = re.compile(r" loc\([^\n]*+")
_READS_ELEMENT = ("tensor.extract", "memref.load", "affine.load", "vector.extractelement")
_WRITES_ELEMENT = ("tensor.insert", "memref.store", "affine.store")
_TAKES_SIZES = ("tensor.empty", "memref.alloc", "memref.alloca", "affine.apply", "affine.min", "affine.max")
_GIVES_INDEX = ("tensor.dim", "memref.dim", "tensor.rank", "affine.apply", "affine.min", "affine.max")


def split(text: str, *separators: str) -> list[str]:
    """Splits at the separators that lie outside all brackets."""
    parts, start, depth = [], 0, 0
    for token in _NESTING.finditer(text):
        depth += (token[0] in tokens.CLOSERS) - (token[0] in tokens.CLOSERS.values())
        if depth == 0 and token[0] in separators:
            parts.append(text[start : token.start()].strip())
            start = token.end()
    return [*parts, text[start:].strip()]


def bracketed(text: str, opening: int) -> str:
    """What lies between the bracket at `opening` and its partner."""
    return text[opening + 1 : (tokens.skip_brackets(text, opening) or len(text) + 1) - 1]


def type_list(text: str) -> list[str]:
    text = text.strip()
    return tokens.split_list(bracketed(text, 0) if text.startswith("(") else text)


def operand_types(op: str) -> dict[str, str]:
    name, operands, signature = _parts(op)
    types = {value: "index" for found in _SUBSCRIPT.findall(operands) for value in VALUE.findall(found)}
    if group := _GROUP.search(operands):
        for opening in (group, _GROUP.search(operands, group.end())):
            if opening:
                values, *kinds = split(bracketed(operands, opening.end() - 1), ":")
                types.update(zip(VALUE.findall(values), type_list("".join(kinds[:1])), strict=False))
        return types
    listed = operands.partition("{")[0]
    names = VALUE.findall(_SUBSCRIPT.sub("", listed))
    if name in _TAKES_SIZES:
        return types | dict.fromkeys(names, "index")
    if name in ("scf.for", "affine.for"):
        bounds, _, carried = listed.partition("iter_args")
        results = type_list("".join(split(carried, "->")[1:]))
        return dict.fromkeys(VALUE.findall(bounds), "index") | dict(
            zip(VALUE.findall(carried)[1::2], results, strict=False)
        )
    if signature.startswith("(") and len(type_list(signature)) > len(names):
        names = VALUE.findall(listed)
    return types | dict(zip(names, _spread(name, signature, len(names)), strict=False))


def result_types(op: str) -> list[str]:
    name, operands, signature = _parts(op)
    if name in _GIVES_INDEX:
        return ["index"]
    if not signature:
        _, *arrows = split(operands, "->")
        if arrows:
            return type_list(arrows[-1].partition("{")[0])
        outputs = re.search(r"\bouts ?\(", operands)
        return type_list(split(bracketed(operands, outputs.end() - 1), ":")[-1]) if outputs else []
    *before, last = split(signature, "->", "to", "into")
    if before:
        return type_list(last)
    first, *source = split(signature, "from")
    kinds = type_list(first)
    if source or not kinds:
        return kinds
    if name in _READS_ELEMENT:
        return [_element(kinds[0])]
    if name in ("arith.cmpi", "arith.cmpf"):
        compared = read_type(kinds[0])
        return [
            re.sub(rf"(?<=[<x]){re.escape(compared.element)}", "i1", kinds[0], count=1)
            if compared.container
            else "i1"
        ]
    return kinds[-1:]


def _spread(name: str, signature: str, count: int) -> list[str]:
    """The type of each operand, from a signature that may name fewer."""
    first, *rest = split(signature, "->", "to", "into", "from")
    kinds = type_list(first)
    if not kinds or (len(kinds) == count > 1 and name != "vector.transfer_read"):
        return kinds
    if name == "vector.extract" and rest:
        return rest
    if name in _WRITES_ELEMENT:
        return [_element(kinds[0]), kinds[0]]
    if name == "vector.transfer_read":
        return [kinds[0], _element(kinds[0])]
    if name in ("tensor.from_elements", "tensor.splat", "vector.splat", "vector.from_elements"):
        return [_element(kinds[0])] * count
    if name in _GIVES_INDEX:
        return [kinds[0], "index"]
    if name.endswith(".select"):
        return [kinds[0] if len(kinds) == 2 else "i1", kinds[-1], kinds[-1]]
    if name.endswith(".pack") and count == 3:
        return [kinds[0], _element(kinds[0]), *rest]
    if count == 2 and rest and re.search(r"insert|pack", name):
        return [kinds[0], rest[0]]
    return kinds[:1] * count


def _parts(op: str) -> tuple[str, str, str]:
    """The op's name, the text before its signature, and the signature."""
    name = _NAME.match(op)
    operands, *signatures = split(_LOCATION.sub("", op.rstrip()), ":")
    return name[1] if name else "", operands, signatures[-1].partition("//")[0].strip() if signatures else ""


def _element(kind: str) -> str:
    shaped = read_type(kind)
    return shaped.element if shaped.container else kind
