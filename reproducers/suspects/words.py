"""Turns reports and commits into words that can be compared."""

import re
from functools import cache
from pathlib import Path

import msgspec
import yaml

WORD = r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+"
STEM_LENGTH = 7


class Vocabulary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    stop_words: str
    backends: dict[str, tuple[str, ...]]
    frontends: frozenset[str]
    related: tuple[tuple[str, ...], ...]
    causes: dict[str, tuple[str, ...]]


@cache
def vocabulary() -> Vocabulary:
    written = Path(__file__).with_name("vocabulary.yaml").read_bytes()
    return msgspec.convert(yaml.load(written, yaml.CSafeLoader), Vocabulary)


def words_of(text: str) -> tuple[str, ...]:
    """Splits names at humps, dots and underscores, and drops endings, so that `Tiling` meets `tiles`."""
    pieces = re.findall(WORD, text)
    stems = {piece: _stem(piece.lower()) for piece in set(pieces)}
    return tuple(stems[piece] for piece in pieces)


def spaced(words: tuple[str, ...]) -> str:
    """In this form one run of words is a substring of another only where whole words match."""
    return f" {' '.join(words)} "


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ations?|ions?|ance|ate|ing|ed|es|e|(?<!s)s)$", "", word)[:STEM_LENGTH]
