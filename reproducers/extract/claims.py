"""Finds the values that a thread shows, and whether each is given as input, as right or as wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from reproducers.extract import cues
from reproducers.extract.targets import BACKEND_WORDS, backend_of

MAX_CLAIMS = 200

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d++)?+|nan|inf(?:inity)?+|true|false)"
_NUMBERS = re.compile(rf"(?<![\w.]){_NUMBER}(?!\w)", re.IGNORECASE)
_TYPE = r"(?:\d++x)*+(?:[su]?i|b?f)\d{1,2}"
_ROW = rf"{_NUMBER}(?:(?:,[ \t]*+|[ \t]++){_NUMBER}(?![\w=]))*+"
_LIST = rf"\[(?:[\[\s,]*+(?:{_NUMBER}|\.\.\.|…)(?!\w)|[\s,]*+\])++"
_VALUE = re.compile(
    rf"""(?<![\w.=-])(?P<type>{_TYPE})=[ ]?(?P<typed>(?:{_LIST})|{_ROW}(?:\.\.\.|[ ]\.\.\.)?)
    |(?<![\w\]])(?P<list>{_LIST})
    |(?<![\w.%\#@^/=<+-])(?P<row>{_ROW})(?![\w%/:-]|\.\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_RESULT = re.compile(
    r"(?:result|output)(?:\[| ?#| )(\d)\b(?![.,]\d)\]?(?=:| is| should| *\|)|\b(first|second|third) (?:result|output)",
    re.IGNORECASE,
)
_ORDINALS = ("first", "second", "third")
_WORDS = re.compile(
    r"""\b(?:(?P<wrong>actual\w*|observed|got|wrong\w*|incorrect\w*|bad|buggy|garbage|instead(?!\ of)|iree(?![-.])|(?:I|we)\ (?:get|see)|broken)
    |(?P<right>expect\w*|should|ought|correct\w*|right|golden|ref|reference|instead\ of|rather\ than|want\w*|supposed|must|good|truth
        |numpy|np|(?:py)?torch|jax|xla|tensorflow|tf(?:lite)?|ort|onnx\ ?runtime|eager|interpreter|baseline|by\ hand)
    |(?P<given>inputs?|arg(?:ument)?s?\d?|given|pass(?:ing|ed)?\ in|call(?:ed|ing)?\ (?:it\ )?with|feed\w*|for|shapes?|ind(?:ex|ices)|tolerance|[ar]tol)
    |(?P<shown>prints?|printed|returns?|returned|gives?|gave|outputs?|results?|produces?|yields?|sees?|get|computes?|comes?\ (?:out|back)|reads?\ back))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"[ \t`]*+(?:[(#←]|//|<-+|(?:is|was) (?:the |what )?|on (?:the )?|with |from |for (?=`?(?:cpu|vulkan|llvm))|in (?=numpy|pytorch|jax))[ \t`]*+([^\n,;)\[]{1,40})",
    re.IGNORECASE,
)
_SAYS_VALUE = re.compile(
    r"(?:\b(?:be|is|are|get|got|expect(?:ed|s|ing)?|gives?|returns?|prints?|produces?|yields?|outputs?|instead of|rather than|not|as|cpu|vulkan)|[:=|]|^|\n)[ \t`*(]*+$",
    re.IGNORECASE,
)
_ENDS_VALUE = re.compile(
    r"[ \t`*]*+(?:[.,;)|(#<]|\n|$|(?:but|and|instead|everywhere|for|in|on|with|while|here|as|rather|which)\b)",
    re.IGNORECASE,
)
_EVERYWHERE = re.compile(r"[ `]*+(?:everywhere|(?:in|for) (?:all|each|every))", re.IGNORECASE)


class Label(Enum):
    RIGHT = auto()
    WRONG = auto()
    GIVEN = auto()
    SHOWN = auto()  # Printed by something that the words do not name.


@dataclass(frozen=True)
class Claim:
    label: Label | None
    numbers: tuple[str, ...]
    type: str = ""  # Such as 2x2xf32.
    result: int | None = None
    is_splat: bool = False

    @property
    def text(self) -> str:
        return f"{self.type}=" * bool(self.type) + " ".join(self.numbers)


def label_of(words: str, backend: str) -> Label | None:
    """The last telling word decides. A backend other than the failing one stands for the right answer."""
    words = re.sub(
        r"(?i)(?:n't|\bnot|\bnever) (?:\w+ )?(?:correct|right|expected|as expected)", " wrong", words
    )
    found = [(word.start(), Label[(word.lastgroup or "").upper()]) for word in _WORDS.finditer(words)]
    if backend:
        found += [
            (word.start(), Label.WRONG if backend_of(word) == backend else Label.RIGHT)
            for word in BACKEND_WORDS.finditer(words)
        ]
    labels = [label for _, label in sorted(found, key=lambda pair: pair[0])]
    if labels[-1:] == [Label.GIVEN] and re.search(
        r"(?i)\b(?:inputs?|arg\w*|with|for|in|given|shapes?|\w+ ?=)\W*$", words
    ):
        return Label.GIVEN
    if re.search(
        r"(?i)\b(?:expected|should|correct|ought)\b(?![^\n]*\b(?:but|got|actual|instead|get)\b)", words
    ):
        return Label.RIGHT  # As in "the expected output on Vulkan".
    telling = [label for label in labels if label in (Label.RIGHT, Label.WRONG)]
    return telling[-1] if telling else Label.SHOWN if Label.SHOWN in labels else None


def read_claims(text: str, backend: str, heading: Label | None, is_prose: bool) -> Iterator[Claim]:
    """`heading` holds for the values that have no words of their own."""
    text = re.sub(
        r"(?m)^(?:Unranked )?Memref base@[^\n]*?data =|^EXEC @[^\n]*+|\bhal\.buffer_view|, dtype=[\w.]+",
        "",
        _tables_as_lines(text),
    )
    text = re.sub(
        r"--\w+=(?:\"[^\"\n]*+\"|'[^'\n]*+'|\S*+)|https?://\S++|dense<(?=[\[\d-])|(?<=[\]\d])> : \w+<[^>\n]{0,80}>",
        " ",
        text,
    )
    end, label, result = 0, heading, None
    for found in islice(filter(lambda found: _is_value(found, is_prose), _VALUE.finditer(text)), MAX_CLAIMS):
        gap = text[max(end, found.start() - cues.CONTEXT_CHARS) : found.start()]
        if is_prose and gap != cues.sentence_start(gap):
            label, gap = (
                None,
                cues.sentence_start(gap) if cues.sentence_start(gap).strip(" \n`*-") else cues.lead_in(gap),
            )
        own = label_of(gap if is_prose else "\n".join(gap.strip().splitlines()[-2:]), backend)
        if numbered := [*_RESULT.finditer(gap)][-1:]:
            result = int(numbered[0][1]) if numbered[0][1] else _ORDINALS.index(numbered[0][2].lower())
            label = (
                heading
                if "\n" in gap and not is_prose and label is not heading and "result[" in gap
                else label
            )
        if re.fullmatch(r"[`,\s]*+not[ `]*+", gap) and label:
            own = Label.WRONG if label is Label.RIGHT else Label.RIGHT
        keeps = own is None or (own is Label.SHOWN and not is_prose and label in (Label.RIGHT, Label.WRONG))
        label = label if keeps else own
        end = found.end()
        afterword = _AFTERWORD.match(text, end)
        said = (
            label_of(
                re.split(r"(?i)\b(?:and|but|should|expected(?=.*\S)|while)\b", afterword[1])[0]
                or afterword[1],
                backend,
            )
            if afterword
            else None
        )
        is_next_label = bool(
            afterword and _VALUE.match(text, afterword.end()) or afterword and re.search(r"\d", afterword[1])
        )
        final = (
            said
            if said in (Label.RIGHT, Label.WRONG) and not is_next_label and label is not Label.GIVEN
            else label
        )
        if afterword and final is said and not is_next_label:
            end = found.end() + len(re.split(r"\b(?:and|but|while)\b", afterword[0])[0])
        body = found["typed"] or found["list"] or found["row"]
        if "..." not in body and "…" not in body and body.count("[") == body.count("]"):
            numbers = tuple(_spelt(number) for number in _NUMBERS.findall(body))
            yield Claim(
                final, numbers, found["type"] or "", result, bool(_EVERYWHERE.match(text, found.end()))
            )


def _is_value(found: re.Match[str], is_prose: bool) -> bool:
    """A bare number is a value only where words or layout set it apart as one."""
    if not found["row"]:
        return bool(_NUMBERS.search(found["typed"] or found["list"]))
    before = found.string[max(found.start() - 40, 0) : found.start()]
    if is_prose and before.endswith("\n") and re.fullmatch(r"\d+\.", found[0]):
        return False
    is_ticked = before.endswith("`") and found.string.startswith("`", found.end())
    is_whole = _ENDS_VALUE.match(found.string, found.end()) or found[0].endswith(".")
    return bool(is_ticked or (_SAYS_VALUE.search(before) and is_whole))


def _spelt(number: str) -> str:
    number = number.lower().lstrip("+").rstrip(".")
    return {"true": "1", "false": "0"}.get(number, number.replace("infinity", "inf"))


def _tables_as_lines(text: str) -> str:
    """Rewrites each Markdown table as sentences: a label and its values."""
    return re.sub(r"(?m)(?:^[ \t]*+\|[^\n]*+\n?){3,}+", lambda table: _table(table[0]), text)


def _table(table: str) -> str:
    header, _, *rows = (
        [cell.strip(" `*") for cell in line.strip().strip("|").split("|")]
        for line in table.strip().splitlines()
    )
    rows = [row for row in rows if len(row) == len(header)]
    if (
        rows
        and len(rows) > 1
        and all(_NUMBERS.fullmatch(row[-1]) for row in rows)
        and not any(label_of(row[0], "?") for row in rows)
    ):
        # A row for each element.
        return "".join(
            f"\n\n{name}: [{' '.join(row[column] for row in rows)}]\n\n" for column, name in enumerate(header)
        )
    labels = [row[0] if not _VALUE.match(row[0]) else "" for row in rows]
    return "".join(
        f"\n\n{label} {name}: {cell}\n\n"
        for label, row in zip(labels, rows, strict=True)
        for name, cell in zip(header, row, strict=True)
        if cell != label
    )
