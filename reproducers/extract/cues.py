"""What the words around a command, a value or some IR say about it."""

import re
from enum import Enum, auto

CONTEXT_CHARS = 400

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\d)[.!?](?:\s+|$)|(?<=\d)\.\s+(?=[A-Z])|\n\s*\n")
_CODE = re.compile(r"`+[^`]*+`+|https?://\S++")
NEGATION = r"(?:\bnot|n't|\bnever|\bno longer|\bcannot|\bunable to|\bfails? to|\bfailed to)"
_GOOD = r"(?:work|compil|pass|succe|run|correct|right|fine|match|finish|return|terminat|help|lower|link)"
_BAD = r"(?:fail|crash|segfault|error|hang|reproduc|trigger|happen|occur|assert|problem|issue|complain)"
_STANCE = re.compile(
    rf"""(?P<spared>(?:{NEGATION}|\bno|\bwithout(?:\ an?y?)?|\bavoids?(?:\ the)?|\bfix(?:es|ed)(?:\ the)?)\ {_BAD}\w*
        |\b(?:{_BAD}\w*|it)\ (?:goes\ away|went\ away|disappear\w*|is\ gone))
    |(?P<bad>{NEGATION}\ (?:\w+\ )?{_GOOD}\w*
        |\b(?:fail|crash|segfault|seg\ fault|error|hang(?:s|ing)?\b|repro|trigger|wrong|incorrect|garbage|bad\b
            |broken|breaks?\b|abort|assert|stuck|dies\b|mismatch|miscompil|buggy|same\ (?:problem|issue))\w*)
    |(?P<good>\bwork(?:s|ed|ing|around|\ around|-around)\b(?!\ (?:on\ (?:it|this|something)|out))
        |\b(?:fine|ok|okay|succeeds?|succeeded|successful(?:ly)?|correct(?:ly)?|good|passing|as\ expected)\b
        |\b(?:it|this|that|which|test)\ (?:passes|compiles|links|runs)\b|\b(?:is|are)\ right\b
        |\bgets?\ (?:you|me|us)\ (?:going|past|unblocked)|\bunblock|\bfor\ now\b|\bin\ the\ meantime\b
        |\b(?:fix(?:es|ed)|solve[sd]|avoids?)\ (?:it|this)\b|\b(?:can|could)\ you\ try\b|\btry\ (?:with|adding|passing)\b
        |\bfor\ comparison\b|\bcontrol\b(?!\ flow)|\bbaseline\b)""",
    re.VERBOSE | re.IGNORECASE,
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


def sentence_start(before: str) -> str:
    return _SENTENCE_END.split(before[-CONTEXT_CHARS:])[-1]


def sentence_rest(after: str) -> str:
    return _SENTENCE_END.split(after[:CONTEXT_CHARS], 1)[0]


def stance(before: str, after: str = "") -> Stance:
    """Whether the thing between two stretches of a sentence is said to fail or to work."""
    clause = re.split(r"(?i)\b(?:but|while|whereas|however|although)\b", without_code(before))[-1]
    rest = re.split(r"(?i)\b(?:while|whereas|however|although)\b|, but\b", without_code(after))[0]
    cues = [*_STANCE.finditer(clause)][-1:] or [*_STANCE.finditer(rest)][:1]
    if not cues:
        return Stance.UNSAID
    return Stance.FAILS if cues[0]["bad"] else Stance.WORKS
