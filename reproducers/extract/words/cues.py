"""What the words around a command, a value or some IR say about it."""

import re
from enum import Enum, auto

CONTEXT_CHARS = 400
NEGATION = r"(?:\bnot|n't|\bnever|\bno longer|\bcannot|\bunable to|\bfails? to|\bfailed to)"


def phrases(*alternatives: str) -> str:
    """A pattern for any of them, at the start of a word."""
    return rf"(?:\b|(?=n't))(?:{'|'.join(alternatives)})"


def any_of(*alternatives: str) -> re.Pattern[str]:
    return re.compile(phrases(*alternatives), re.IGNORECASE)


def one_of(**groups: str) -> re.Pattern[str]:
    """A match's `lastgroup` names the pattern that it came from."""
    return re.compile("|".join(f"(?P<{name}>{group})" for name, group in groups.items()), re.IGNORECASE)


_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\d)[.!?](?:\s+|$)|(?<=\d)\.\s+(?=[A-Z])|\n[ \t]*+\n")
_CODE = re.compile(r"`++[^`]*+`++|https?://\S++")
_CONTRAST = re.compile(r"\b(?:while|whereas|however|although|but)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;(\n]|\b(?:but|and|while|whereas)\b", re.IGNORECASE)
_GOOD = r"(?:work|compil|pass|succe|run|correct|right|fine|match|finish|return|terminat|help|lower|link)"
_BAD = r"(?:fail|crash|segfault|error|hang|reproduc|trigger|happen|occur|assert|problem|issue|complain)"
_STANCE = one_of(
    spared=phrases(
        rf"(?:{NEGATION}|no|without(?: an?y?)?|avoids?(?: the)?|fix(?:es|ed)(?: the)?) {_BAD}\w*",
        rf"(?:{_BAD}\w*|it) (?:goes away|went away|disappear\w*|is gone)",
    ),
    bad=phrases(
        rf"{NEGATION} (?:\w+ )?{_GOOD}\w*|(?:does|do|is|did) ?(?:not|n't)\W*$",
        r"fail|crash|seg ?fault|error|hang(?:s|ing)?\b|repro|trigger|abort|assert|stuck|dies\b|reject",
        r"wrong|incorrect|garbage|bad\b|broken?\b|breaks?\b|mismatch|miscompil|buggy|same (?:problem|issue)",
    ),
    good=phrases(
        r"work(?:s|ed|ing|around| around|-around)\b(?! (?:on (?:it|this|something)|out))",
        r"(?:fine|ok|okay|succeeds?|succeeded|successful(?:ly)?|correct(?:ly)?|good|as expected)\b",
        r"(?:it|this|that|which|test) (?:passes|compiles|links|runs)\b|(?:is|are) right\b",
        r"(?:compiles|accepts|handles|runs) (?:it|this)\b|(?:fix(?:es|ed)|solve[sd]|avoids?) (?:it|this)\b",
        r"gets? (?:you|me|us) (?:going|past)|unblock|for now\b|in the meantime\b",
        r"(?:can|could) you try\b|try (?:with|adding|passing)\b|for (?:comparison|reference)\b|baseline\b",
    ),
)


class Stance(Enum):
    FAILS = auto()
    WORKS = auto()
    UNSAID = auto()


def without_code(prose: str) -> str:
    return _CODE.sub(" ", prose)


def sentences(prose: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(prose) if sentence.strip()]


def lead_in(before: str) -> str:
    """The sentence that `before` leaves unfinished, else its last one."""
    return "".join(sentences(before[-CONTEXT_CHARS:])[-1:]).strip()


def sentence_start(text: str, end: int) -> str:
    """The part of a sentence that comes before an offset."""
    return _SENTENCE_END.split(text[max(end - CONTEXT_CHARS, 0) : end])[-1]


def sentence_rest(text: str, start: int = 0) -> str:
    return _SENTENCE_END.split(text[start : start + CONTEXT_CHARS], 1)[0]


def clause_around(found: re.Match[str]) -> tuple[str, str]:
    """The words of its clause before a match, and after it."""
    before, after = sentence_start(found.string, found.start()), sentence_rest(found.string, found.end())
    return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]


def stance(before: str, after: str = "") -> Stance:
    """Whether the thing between two parts of a sentence is said to fail or to work."""
    clause, rest = _CONTRAST.split(without_code(before))[-1], _CONTRAST.split(without_code(after))[0]
    cues = [*_STANCE.finditer(clause)][-1:] or [*_STANCE.finditer(rest)][:1]
    if not cues:
        return Stance.UNSAID
    return Stance.FAILS if cues[0].lastgroup == "bad" else Stance.WORKS


def stance_of_name(name: str) -> Stance:
    """As in `good.mlir` and `@sum_broken`."""
    return stance(re.sub(r"[\W_]+", " ", name[:CONTEXT_CHARS]))
