"""Whether words present a value as an input, as the right answer or as the wrong one."""

import re
from enum import Enum, auto

from reproducers.extract.words.cues import NEGATION, one_of, phrases
from rules.toolchains import BACKEND_WORDS, backend_of


class Label(Enum):
    RIGHT = auto()
    WRONG = auto()
    GIVEN = auto()
    SHOWN = auto()  # Printed by something that the words do not name.


_WORDS = one_of(
    WRONG=phrases(
        rf"{NEGATION} (?:\w+ )?(?:correct|right|expected|as expected)",
        r"(?:actual\w*|observed|got|wrong\w*|incorrect\w*|bad|buggy|garbage|broken|now|currently)\b",
        r"instead\b(?! of)|iree\b(?![-.])|(?:I|we) (?:get|see)\b",
    ),
    RIGHT=phrases(
        r"(?:expect\w*|should|ought|must|supposed|want\w*|desired|instead of|rather than|used to)\b",
        r"(?:previously|earlier|older)\b|(?:while|whereas|but) the answer",
        r"(?:correct\w*|right|good|golden|ref|reference|truth|baseline|by hand|eager|interpreter)\b",
        r"(?:numpy|np|(?:py)?torch|jax|xla|tensorflow|tf(?:lite)?|ort|onnx ?runtime)\b",
    ),
    SHOWN=phrases(
        r"(?:print|return|output|result|produce|yield|compute|give|answer)(?:s|d|ed)?\b",
        r"(?:gave|sees?|get|comes? (?:out|back)|reads? back)\b",
    ),
)
_GIVEN = re.compile(
    r"\b(?:inputs?|arg(?:ument)?s?\d?|given|with|for|in|feed\w*|shapes?|ind(?:ex|ices)|tolerance|[ar]tol)"
    r"(?: (?:is|are|of|tensor|values?))?\W*$|\b(?:for|with|given|when|and) `?%?\w+`? ?(?:=|is)\W*$",
    re.IGNORECASE,
)
_BOTH = re.compile(
    rf"{BACKEND_WORDS.pattern}`? (?:and|or|as well as) (?:(?:on|the|for|with) )*`?{BACKEND_WORDS.pattern}",
    re.IGNORECASE,
)
PLAINLY_RIGHT = re.compile(r"\b(?:expected|should|correct|ought)\b", re.IGNORECASE)
_TURN = re.compile(r"\b(?:but|got|get|actual\w*|instead|not|wrong|however)\b|n't", re.IGNORECASE)


def label_of(words: str, backend: str) -> Label | None:
    """The last telling word decides. A backend other than the failing one stands for the right answer."""
    if _GIVEN.search(words[-60:]) and not re.search(r"results? in\W*$", words[-20:]):
        return Label.GIVEN
    if PLAINLY_RIGHT.search(words) and not _TURN.search(words):
        return Label.RIGHT  # As in "the expected output on Vulkan".
    found = [(word.start(), Label[word.lastgroup or ""]) for word in _WORDS.finditer(words)]
    for word in BACKEND_WORDS.finditer(words) if backend and not _BOTH.search(words) else ():
        found.append((word.start(), Label.WRONG if backend_of(word) == backend else Label.RIGHT))
    last = max(found, key=lambda pair: (pair[1] is not Label.SHOWN, pair[0]), default=None)
    return last[1] if last else None


def opposite(label: Label | None) -> Label | None:
    return {Label.RIGHT: Label.WRONG, Label.WRONG: Label.RIGHT, Label.SHOWN: Label.RIGHT, None: None}.get(
        label
    )
