"""A tokenizer for MLIR of any age. It knows brackets, strings, comments and names, and no dialect."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

# Real programs stay under 30. Matching is linear in the text times its depth.
MAX_NESTING = 100

BYTECODE = b"ML\xefR"  # What a file of MLIR bytecode starts with.
SPLIT = "// -----"  # Separates the programs of one test file.
_WEIGHTS = r'0x[\da-fA-F]{64}[^"]*+(?="[>,\s])'  # Looking for one character only is ten times faster.
STRING = rf'"(?>{_WEIGHTS}|(?:[^"\\\n]++|\\.)*)"?'
COMMENT = r"//[^\r\n]*"
VALUE = r"%[\w$.-]++(?:#\d++)?"
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}

_TOKEN = re.compile(
    rf"(?P<space>\s+)|(?P<comment>{COMMENT})|(?P<string>{STRING})|(?P<value>{VALUE})"
    r"|(?P<number>0x[\da-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)"
    r"|(?P<name>[#!@^]?[\w$][\w$.]*)|(?P<punctuation>->|<=|.)"
)
_BRACKET = re.compile(rf"[][(){{}}>]|->|<=?|{STRING}|{COMMENT}")
_SEPARATOR = re.compile(rf",|[(\[{{]|<(?!=)|{STRING}")
_DEPTH_STEPS = bytes(1 if byte in b"([{<" else 255 for byte in range(256))
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"([{<>}])")
_BLOCK = 1 << 16


class NestingError(ValueError):
    """The IR's brackets are nested more deeply than MAX_NESTING."""


class Token(NamedTuple):
    kind: str  # space, comment, string, value, number, name or punctuation
    text: str
    start: int


def tokenize(text: str) -> Iterator[Token]:
    """Tokens that join to exactly `text`, whatever it holds. An open string ends with its line."""
    for match in _TOKEN.finditer(text):
        yield Token(match.lastgroup or "", match.group(), match.start())


def skip_brackets(text: str, start: int) -> int | None:
    """The offset just past the bracket that closes the one at `start`, or None if none does."""
    if text[start : start + 1] not in CLOSERS:
        return None
    expected: list[str] = []
    for match in _BRACKET.finditer(text, start):
        token = match.group()
        if token in CLOSERS:
            expected.append(CLOSERS[token])
        elif not expected:
            return None
        elif token == expected[-1]:
            expected.pop()
            if not expected:
                return match.end()
        elif token in (")", "]", "}"):  # A stray `>` is a comparison, as in an affine set.
            return None
        if len(expected) > MAX_NESTING:
            return None
    return None


def split_list(text: str) -> list[str]:
    """The comma-separated items of `text`, stripped. Commas in brackets and strings do not count."""
    items, start, position = [], 0, 0
    while match := _SEPARATOR.search(text, position):
        position = match.end()
        if match.group() == ",":
            items.append(text[start : match.start()].strip())
            start = position
        elif match.group() in CLOSERS:
            position = skip_brackets(text, match.start()) or len(text)
    last = text[start:].strip()
    return [*items, last] if last else items


def check_nesting(code: str) -> None:
    """Raise NestingError if `code`, which has no strings or comments left, is nested too deeply."""
    depth = lowest = 0
    for start in range(0, len(code), _BLOCK):
        block = code[start : start + _BLOCK].replace("->", "").replace(">=", "").replace("<=", "")
        steps = block.encode(errors="replace").translate(_DEPTH_STEPS, _NOT_BRACKETS)
        depths = list(accumulate(memoryview(steps).cast("b"), initial=depth))
        depth, lowest = depths[-1], min(lowest, *depths)
        if max(depths) - lowest > MAX_NESTING:
            raise NestingError(f"the IR's brackets are unbalanced or nested more than {MAX_NESTING} deep")
