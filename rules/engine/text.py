"""Editing IR as text, with its comments, strings and large constants put out of the rules' reach."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rules.tokens import CLOSERS, COMMENT, STRING, skip_brackets

Edit = tuple[int, int, str]  # Start, end, replacement.

NAME_START = r"[\w$.%@^#!]"  # What may not precede a name.
NAME_END = r"(?![\w$.])"
LOOKAHEAD = 400  # A match that starts inside a stretch of text ends within this much after it.

# A placeholder holds the offset of what it hides, so that nothing is copied. One for a comment is
# written in control characters that count as white space.
_DIGITS = "\x1c\x1d\x1e\x1f"
_TO_SPACE = str.maketrans({f"{n:x}": _DIGITS[n // 4] + _DIGITS[n % 4] for n in range(16)})
_FROM_SPACE = str.maketrans(_DIGITS, "0123")
_HIDDEN = re.compile(rf'{COMMENT}|{STRING}|dense<[^<>"/]{{2000,}}+>|[\x01\x0b\x1c-\x1f]')
_VISIBLE_STRING = re.compile(
    r'"[\w|-]{0,64}"'
    r'|(?<=<)"\w{1,64} \w{1,64}"'  # An enum of 2022: #mhlo<"precision DEFAULT">.
    r'|(?<!loc\()(?<!@)"[\w.-]{1,128}"(?=\s*\()'
    r'|"\w{1,64}\.[\w.]{1,64}"(?=(?>(?:,\s*"[\w.]{1,128}"){0,16})\]\})',  # A script's ops{["tensor.pack"]}.
    re.ASCII,
)
_PLACEHOLDER = re.compile(r'\x0b([\x1c-\x1f]+)|(?:dense<)?"\x01(\d+)"(?:\x01>)?')
_NEXT_OP = (
    r'%(?<!,\s%)[\w$.-]++(?::\d+)?(?>(?:,\s*%[\w$.-]++){0,64})\s*=\s*["a-zA-Z]'
    rf'|(?<!{NAME_START})(?:"?[a-zA-Z_]\w*+\.[a-zA-Z_]|return\b|call\b|module\b|func\b|loc\()'
    r"|\^[\w$.-]++(?:\([^()]*+\))?:|[#!][\w$.-]++\s*="
)
_IN_OP = re.compile(rf"(?P<end>{_NEXT_OP}|[])}}])|->|<=|[(\[{{<]")
_IN_BRACKETS = re.compile(r"(?P<end>[])}>])|->|<=|[(\[{<]")
_SPACE = re.compile(r"\s*")


def splice(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that are in order. One that overlaps an earlier edit is left out."""

    def pieces() -> Iterator[str]:
        position = 0
        for start, end, replacement in edits:
            if start >= position:
                yield text[position:start]
                yield replacement
                position = end
        yield text[position:]

    # Growing one string in place takes a fraction of the memory that a list of its pieces would.
    result, remaining = "", filter(None, pieces())
    while batch := list(islice(remaining, 4096)):
        result += "".join(batch)
    return result


def substitute(pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    """`pattern.sub`, in less memory."""
    return splice(text, ((*match.span(), replace(match)) for match in pattern.finditer(text)))


def mask(source: str) -> str:
    """Hide what rules must leave alone. Plain words in quotes and generic op names stay visible."""

    def placeholder(match: re.Match[str]) -> str:
        start = match.start()
        if source[start] == '"':
            return match.group() if _VISIBLE_STRING.match(source, start) else f'"\x01{start}"'
        if source[start] == "d":
            return f'dense<"\x01{start}"\x01>'
        return "\x0b" + f"{start:x}".translate(_TO_SPACE)

    return substitute(_HIDDEN, placeholder, source)


def unmask(code: str, source: str) -> str:
    def original(match: re.Match[str]) -> str:
        start = int(match[1].translate(_FROM_SPACE), 4) if match[1] else int(match[2])
        hidden = _HIDDEN.match(source, start)
        text = hidden.group() if hidden else ""
        if source[start] == '"' and match.group().startswith("dense<"):
            return "dense<" + text
        moved = text.startswith("//") and code[match.end() : match.end() + 1] not in "\r\n"
        return text + "\n" * moved

    return substitute(_PLACEHOLDER, original, code)


def skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def top_level(
    text: str, start: int, *, bracketed: bool = False, stop: re.Pattern[str] | None = None
) -> Iterator[tuple[int, int]]:
    """The stretches from `start` that no bracket encloses, to the end of the op or bracket, or to `stop`."""
    scanner = _IN_BRACKETS if bracketed else _IN_OP
    position: int | None = start
    limit = -1
    while position is not None:
        if limit < position:
            limit = found.start() if stop and (found := stop.search(text, position)) else len(text)
        match = scanner.search(text, position, limit + LOOKAHEAD)
        while match and not match["end"] and match.group() not in CLOSERS:
            match = scanner.search(text, match.end(), limit + LOOKAHEAD)
        end = min(match.start(), limit) if match else limit
        yield position, end
        position = skip_brackets(text, end) if match and end < limit and not match["end"] else None


def op_end(text: str, start: int, stop: re.Pattern[str] | None = None) -> int:
    """Where the op ends whose name ends at `start`, before its location and any white space."""
    end = max(end for _, end in top_level(text, start, stop=stop))
    while end > start and text[end - 1].isspace():
        end -= 1
    return end


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Matches any of `names` as a whole name. A final `*` stands for the rest of a name."""

    def whole(name: str) -> str:
        # The check for what precedes comes second, so that the search can skip ahead to the literal.
        stem = re.escape(name.removesuffix("*"))
        return rf"{stem}(?<!{NAME_START}{stem})" + (r"[\w$.]*" if name.endswith("*") else NAME_END)

    return re.compile("|".join(map(whole, names)))
