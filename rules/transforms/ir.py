"""What the transforms share: shaped types, dictionaries, aliases, and ops with a function type."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rules.engine.patterns import Holes, fill, pattern, skip_term
from rules.engine.text import Edit, name_pattern, op_end, skip_space, splice
from rules.tokens import skip_brackets, split_list

_SHAPED = re.compile(r"(\w+)<\s*((?>(?:(?:\d{1,18}|\?|\*|\[\d+\])\s*x\s*)*))(.*)>", re.DOTALL)
_ALIAS = re.compile(r"(?<!\S)([#!][\w$.-]++)\s*=\s*(?:type\s+)?")
_RESULTS = re.compile(r"(%[\w$.-]++(?::\d+)?(?>(?:,\s*%[\w$.-]++)*))\s*=\s*\Z")
_CONSTANT = re.compile(r'(%[\w$.-]++)\s*=\s*"?(?:tosa\.const(?:_shape)?|arith\.constant)\b"?|\.func\b')
_MAP = re.compile(r"affine_map<\s*\(([^()]*)\)\s*->\s*\((.*)\)\s*>", re.DOTALL)
_OPERANDS = re.compile(r"(?>(?:%[\w$.#-]++(?:\s*,\s*)?)*)")


@dataclass(frozen=True)
class Shaped:
    """A tensor, memref or vector type."""

    kind: str
    shape: tuple[str, ...]
    element: str
    extras: tuple[str, ...] = ()  # Layout, memory space, encoding.

    def __str__(self) -> str:
        body = ", ".join(("x".join((*self.shape, self.element)), *self.extras))
        return f"{self.kind}<{body}>"


def shaped(type_: str) -> Shaped | None:
    match = _SHAPED.fullmatch(type_.strip())
    if not match or not (items := split_list(match[3])):
        return None
    return Shaped(match[1], tuple(re.findall(r"[^x\s]+", match[2])), items[0], tuple(items[1:]))


def integers(text: str) -> list[int]:
    """The elements of `[1, 2]`, `array<i64: 1, 2>` or `dense<...> : tensor<2xi64>`, splats included."""
    body, _, type_ = text.partition(">") if text.startswith("dense") else (text, "", "")
    values = [int(number) for number in re.findall(r"(?<![\w\x01])-?\d{1,20}", body)]
    tensor = shaped(type_.lstrip(": "))
    if tensor and len(values) == 1 and all(size.isdigit() for size in tensor.shape):
        for size in tensor.shape:
            values *= int(size) if int(size) * len(values) <= 1024 else 1  # These are lists of axes.
    return values


def affine_map(text: str) -> tuple[int, list[int | None]] | None:
    """How many dimensions a map has, and which one each result is. None stands for any other expression."""
    if not (match := _MAP.fullmatch(text)):
        return None
    names = {name: axis for axis, name in enumerate(split_list(match[1]))}
    return len(names), [names.get(result) for result in split_list(match[2])]


def listed(items: Iterable[object]) -> str:
    """Items with commas between them."""
    return ", ".join(map(str, items))


def dense(values: Sequence[object], element: str = "i64") -> str:
    return f"dense<{f'[{listed(values)}]' if values else ''}> : tensor<{len(values)}x{element}>"


def array(values: Sequence[object], element: str = "i64") -> str:
    return f"array<{element}: {listed(values)}>" if values else f"array<{element}>"


def dictionary(body: str) -> dict[str, str]:
    """The entries of `a = 1, b`. A unit attribute has an empty value."""
    pairs = (item.partition("=") for item in split_list(body))
    return {key.strip().strip('"'): value.strip() for key, _, value in pairs}


def entries(values: Mapping[str, str]) -> str:
    quoted = {key if re.fullmatch(r"[\w$.]+", key) else f'"{key}"': value for key, value in values.items()}
    return ", ".join(f"{key} = {value}" if value else key for key, value in quoted.items())


def braces(values: Mapping[str, str]) -> str:
    """An attribute dictionary with a space before it, or nothing."""
    return f" {{{entries(values)}}}" if values else ""


class Scope:
    """Facts about a whole chunk, gathered on first use."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._count = 0
        self._stems: set[str] = set()

    @cached_property
    def _aliases(self) -> dict[str, int]:
        return {match[1]: match.end() for match in _ALIAS.finditer(self._code)}

    def resolve(self, term: str) -> str:
        """What an alias stands for. Anything else stands for itself."""
        start = self._aliases.get(term)
        return term if start is None else self._code[start : skip_term(self._code, start) or start]

    @cached_property
    def _constants(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for match in _CONSTANT.finditer(self._code):
            places.setdefault(match[1] or "", []).append(match.end())
        return places

    def constant(self, value: str, position: int) -> str | None:
        """The `dense<...> : type` that `value` holds, if this function defines it as a constant."""

        def latest(name: str) -> int:
            places = self._constants.get(name, [])
            return places[index - 1] if (index := bisect(places, position)) else -1

        if (start := latest(value)) <= latest(""):
            return None
        found = next(
            pattern("dense<$values> : ${type:term}").find(self._code[start : op_end(self._code, start)]), None
        )
        return found and fill("dense<$values> : $type", found[2])

    def fresh(self, stem: str) -> str:
        """A value name that the chunk does not use."""
        if stem not in self._stems:
            self._stems.add(stem)
            numbers = (int(match[1]) for match in re.finditer(rf"%{stem}_(\d{{1,18}})\b", self._code))
            self._count = max(self._count, max(numbers, default=0))
        self._count += 1
        return f"%{stem}_{self._count}"


@dataclass
class Op:
    """An op in generic form, or in the form `name operands {attributes} : (inputs) -> outputs`."""

    name: str
    results: str
    operands: list[str]
    attributes: dict[str, str]
    inputs: list[str]
    outputs: list[str]
    generic: bool = True
    regions: str = ""
    start: int = 0
    before: list[str] = field(default_factory=list)  # New ops that it needs.

    def signature(self) -> str:
        outputs = self.outputs[0] if len(self.outputs) == 1 else f"({listed(self.outputs)})"
        return f"({listed(self.inputs)}) -> {outputs}"

    def __str__(self) -> str:
        operands = listed(self.operands)
        head = f'"{self.name}"({operands})' if self.generic else f"{self.name} {operands}".rstrip()
        regions = f" ({self.regions})" if self.regions else ""
        assigned = f"{self.results} = " if self.results else ""
        return f"{assigned}{head}{regions}{braces(self.attributes)} : {self.signature()}"


class _Reader:
    def __init__(self, code: str, position: int) -> None:
        self.code, self.position = code, position

    def word(self, text: str) -> bool:
        start = skip_space(self.code, self.position)
        found = self.code.startswith(text, start)
        self.position = start + len(text) if found else self.position
        return found

    def group(self, opening: str) -> str | None:
        """The inside of the bracket that comes next, if it starts like this."""
        start = skip_space(self.code, self.position)
        end = skip_brackets(self.code, start) if self.code.startswith(opening, start) else None
        if end is None:
            return None
        self.position = end
        return self.code[start + 1 : end - 1]

    def types(self) -> list[str] | None:
        if (group := self.group("(")) is not None:
            return split_list(group)
        start = skip_space(self.code, self.position)
        self.position = skip_term(self.code, start) or start
        return [self.code[start : self.position]] if self.position > start else None


def _results(code: str, start: int) -> re.Match[str] | None:
    """The `%names =` before the op at `start`."""
    return _RESULTS.search(code, max(0, start - 400), start)


def _read_op(code: str, name: re.Match[str]) -> tuple[int, int, Op] | None:
    generic = code.startswith('"', name.end())
    reader = _Reader(code, name.end() + generic)
    if generic:
        operands = reader.group("(")
    else:
        match = _OPERANDS.match(code, skip_space(code, name.end()))
        operands, reader.position = (match.group(), match.end()) if match else ("", name.end())
    properties = (reader.group("<{") or "{}").strip()[1:-1]
    regions = reader.group("(") if generic else None
    attributes = reader.group("{")
    inputs = reader.group("(") if reader.word(":") else None
    outputs = reader.types() if reader.word("->") else None
    if operands is None or inputs is None or outputs is None:
        return None
    start = name.start() - generic
    results = _results(code, start)
    values = dictionary(properties) | dictionary(attributes or "")
    op = Op(
        name.group(), results[1] if results else "", split_list(operands), values, split_list(inputs), outputs
    )
    op.generic, op.regions, op.start = generic, regions or "", start
    return (results.start() if results else start), reader.position, op


def indentation(code: str, position: int) -> str:
    line = code[max(0, position - 200) : position].rpartition("\n")[2]
    return line[: len(line) - len(line.lstrip(" \t"))]


def rewrite_ops(code: str, names: tuple[str, ...], change: Callable[[Op], Op | str | None]) -> str:
    """Replace each op that has one of these names with what `change` returns. None keeps it."""
    heads = name_pattern(names)

    def edits() -> Iterator[Edit]:
        pending: list[Edit] = []
        for name in heads.finditer(code):
            while pending and pending[-1][0] <= name.start():
                yield pending.pop()
            if not (found := _read_op(code, name)):
                continue
            start, end, op = found
            if len(op.operands) != len(op.inputs) or (result := change(op)) is None:
                continue
            lines = f"\n{indentation(code, start)}"
            head, _, tail = str(result).partition(op.regions) if op.regions else (str(result), "", "")
            if not tail:
                yield start, end, lines.join([*op.before, head])
                continue
            # The regions stay where they are, so that the search goes on inside them.
            inside = code.index(op.regions, start)
            yield start, inside, lines.join([*op.before, head])
            pending.append((inside + len(op.regions), end, tail))
        yield from reversed(pending)

    return splice(code, edits())


def rewrite_statements(
    code: str, source: str, build: Callable[[Holes], list[str] | None], *, with_results: bool = False
) -> str:
    """Like `rewrite` for a pattern that starts an op, but `build` lists new ops and then the op itself.

    An empty list removes the op. `with_results` leaves an op alone if it names no result.
    """

    def edits() -> Iterator[Edit]:
        for start, end, holes in pattern(source).find(code):
            results = _results(code, start)
            if (results or not with_results) and (lines := build(holes)) is not None:
                first = results.start() if results else start
                lines[-1:] = [code[first:start] + line for line in lines[-1:]]
                yield first, end, f"\n{indentation(code, first)}".join(lines)

    return splice(code, edits())
