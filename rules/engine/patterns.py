"""Bracket-aware patterns: literal IR with `$holes`. docs/rules.md describes the language."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from rules.engine.text import LOOKAHEAD, NAME_END, NAME_START, Edit, op_end, skip_space, splice, top_level
from rules.tokens import CLOSERS, VALUE, skip_brackets

Holes = dict[str, str]

HOLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::([^}]+))?\})")
_WORD = re.compile(r"[#!]?[\w.]+|->|\S")
_KINDS = {
    "value": VALUE,
    "values": rf"{VALUE}(?>(?:\s*,\s*{VALUE})*)",
    "int": r"-?\d+",
    "name": r"[\w$.]+",
    "shape": r"(?>(?:(?:\d+|\?|\*|\[\d+\])x)*)",
}
_TERM = re.compile(rf'{VALUE}|"[^"\n]*"|[#!@-]?[\w$.?*]+(?:(?<=e)[-+]\d+)?(?>(?:::@[\w$.]+)*)')


@dataclass(frozen=True)
class _Part:
    """A literal, or a hole and its kind."""

    regex: re.Pattern[str] | None
    hole: str = ""
    kind: str = ""
    bracketed: bool = False


def skip_term(text: str, start: int) -> int | None:
    """The end of the one type, attribute, value or bracketed group at `start`."""
    word = _TERM.match(text, start)
    if not word:
        return skip_brackets(text, start)
    return skip_brackets(text, word.end()) if text.startswith("<", word.end()) else word.end()


def hole_names(pattern: str) -> set[str]:
    return {match[1] or match[2] for match in HOLE.finditer(pattern)}


def fill(template: str, holes: Mapping[str, str]) -> str:
    """The template with its holes filled. An empty hole takes the space before it along."""
    text, position = "", 0
    for match in HOLE.finditer(template):
        value = holes[match[1] or match[2]]
        before = template[position : match.start()]
        ends_word = not template[match.end() : match.end() + 1].isalnum()
        text += (before.rstrip(" ") if not value and ends_word else before) + value
        position = match.end()
    return text + template[position:].removesuffix(";")


def _literal(text: str, *, first: bool, glued_left: bool, glued_right: bool) -> re.Pattern[str]:
    words = _WORD.findall(text)
    pieces = []
    for index, word in enumerate(words):
        piece = re.escape(word)
        if word[-1].isalnum() or word[-1] in "._":
            if index == 0 and not glued_left:
                in_string = f'(?<!"{piece})' if first and "." not in word else ""
                piece += f"(?<!{NAME_START}{piece}){in_string}"
            if index < len(words) - 1 or not glued_right:
                piece += NAME_END
        pieces.append(piece)
    return re.compile(r"\s*+".join(pieces))


class Pattern:
    """Matches without backtracking, so its time is linear in the text that it covers."""

    def __init__(self, source: str, other_side: str = "") -> None:
        kinds = {m[2]: m[3] for m in HOLE.finditer(f"{other_side} {source}") if m[3]}
        self._ends_op = source.endswith(";")
        source = source.removesuffix(";")
        self._parts: list[_Part] = []
        position = depth = 0
        for match in [*HOLE.finditer(source), None]:
            text = source[position : match.start() if match else None]
            if text.strip():
                regex = _literal(
                    text,
                    first=not position,
                    glued_left=bool(position) and not text[0].isspace(),
                    glued_right=bool(match) and not text[-1].isspace(),
                )
                self._parts.append(_Part(regex))
                words = _WORD.findall(text)
                depth += sum((word in CLOSERS) - (word in CLOSERS.values()) for word in words)
            if match:
                name = match[1] or match[2]
                self._parts.append(self._hole(name, kinds.get(name, ""), depth > 0))
                position = match.end()
        head = self._parts[0].regex if self._parts and not self._parts[0].hole else None
        if head is None:
            raise ValueError(f"the pattern {source!r} must start with literal text")
        self._head = head

    @staticmethod
    def _hole(name: str, kind: str, bracketed: bool) -> _Part:
        if kind in _KINDS:
            return _Part(re.compile(_KINDS[kind]), name)
        if "|" in kind:
            choices = sorted(kind.split("|"), key=len, reverse=True)
            words = (re.escape(word) + r"(?![^\W_])" * word[-1:].isalnum() for word in choices)
            return _Part(re.compile("|".join(words)), name)
        if kind not in ("", "term", "attrs"):
            raise ValueError(f"${name} has the unknown kind {kind!r}")
        return _Part(None, name, kind, bracketed)

    def _free_end(self, text: str, start: int, index: int) -> int | None:
        """A hole with no kind runs to the next part, outside any bracket that it opens."""
        part = self._parts[index]
        following = self._parts[index + 1].regex if index + 1 < len(self._parts) else None
        # The head again means another match: stopping there keeps the search linear.
        if following is None:
            return op_end(text, start, self._head)
        stop = None if part.bracketed else self._head
        for begin, end in top_level(text, start, bracketed=part.bracketed, stop=stop):
            match = following.search(text, begin, end + LOOKAHEAD)
            if match and match.start() <= end:
                return match.start()
        return None

    def _match(self, text: str, position: int) -> tuple[int, Holes] | None:
        holes: Holes = {}
        for index, part in enumerate(self._parts[1:], 1):
            start = skip_space(text, position)
            if part.regex:
                match = part.regex.match(text, start)
                end = match.end() if match else None
            elif part.kind == "attrs":
                end = skip_brackets(text, start) if text.startswith("{", start) else start
            else:
                end = skip_term(text, start) if part.kind else self._free_end(text, start, index)
            if end is None:
                return None
            if part.hole and holes.setdefault(part.hole, text[start:end].strip()) != text[start:end].strip():
                return None
            position = end if end > start else position
        if self._ends_op and op_end(text, position, self._head) != position:
            return None
        return position, holes

    def find(self, text: str) -> Iterator[tuple[int, int, Holes]]:
        position = 0
        while head := self._head.search(text, position):
            position = head.end()
            if found := self._match(text, position):
                position, holes = found
                yield head.start(), position, holes

    def replace(self, text: str, build: Callable[[Holes], str | None]) -> str:
        """Replace each match, innermost first, with what `build` makes of it. None keeps a match."""

        def edits() -> Iterator[Edit]:
            for start, end, holes in self.find(text):
                inner = {name: self.replace(value, build) for name, value in holes.items()}
                if (result := build(inner)) is None:
                    result = text[start:end]
                    for name, value in holes.items():
                        result = result.replace(value, inner[name], 1)
                yield start, end, result

        return splice(text, edits()) if self._head.search(text) else text


@cache
def pattern(source: str, other_side: str = "") -> Pattern:
    """The compiled pattern. A hole's kind may be given on the other side of its rule."""
    return Pattern(source, other_side)


def rewrite(text: str, source: str, build: Callable[[Holes], str | None]) -> str:
    return pattern(source).replace(text, build)
