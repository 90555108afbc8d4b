"""Finds the values in prose and output, each with what the words beside it say of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from reproducers.extract.values.labels import Label, label_of, opposite
from reproducers.extract.values.tables import tables_as_sentences
from reproducers.extract.words import cues

MAX_CLAIMS = 200

_NUMBER = r"[-+]?+(?:(?:\d++(?>(?:\.\d++|\.(?=e))?)|\.\d++)(?>(?:e[-+]?\d++)?)|nan|inf|true|false)"
_ROW = rf"{_NUMBER}(?>(?:(?:,[ \t]*+|[ \t]++){_NUMBER}(?![\w=]))*)"
_LIST = rf"\[(?>(?:[\[\s,]{{0,80}}+(?:{_NUMBER}\.?+|\.\.\.|…)(?!\w)|[\s,]{{0,80}}+\])+)"
_NUMBERS = re.compile(_NUMBER, re.IGNORECASE)
_VALUE = re.compile(
    rf"(?<![\w.=-])(?P<type>(?:\d{{1,12}}x){{0,12}}(?:[su]?i|b?f)\d\d?)"
    rf" ?= ?(?P<typed>{_LIST}|{_ROW}(?: ?\.\.\.)?)"
    rf"|(?<![\w\]\[])(?P<list>{_LIST})|\ball (?P<all>zeroe?s|ones)\b"
    rf"|(?<![\w.%#@^/=<+-])(?P<row>{_ROW})(?P<glued>[\w%/:-]|\.\d)?",
    re.IGNORECASE,
)
_NOT_VALUES = re.compile(
    r"^(?:Unranked )?Memref base@[^\n]*?data =|^EXEC @[^\n]*+|\bhal\.buffer_view|, dtype=[\w.]+"
    r"|(?<=\[FAILED\] result\[\d\]:)[^\n]*+|--\w++=(?:\"[^\"\n]*+\"|'[^'\n]*+'|\S*+)|https?://\S++"
    r"|\b(?:dense<|(?:\w+\.)?(?:array|tensor)\()(?=[\[\d-])|(?<=[\]\d])> : \w+<[^>\n]{0,80}>",
    re.MULTILINE,
)
_RESULT = re.compile(
    r"(?:result|output)(?:\[| ?#| )(\d)\b(?![.,]\d)|\b(first|second|third) (?:result|output)", re.I
)
_ORDINALS = ("first", "second", "third")
_BEFORE_NUMBER = re.compile(
    r"(?:\b(?:be|is|are|get|got|expect\w*|gives?|returns?|prints?|produces?|yields?|outputs?|of|than|not|as)"
    r"|[:=|\n]|^)[ \t`*(]*+$",
    re.IGNORECASE,
)
_AFTER_NUMBER = re.compile(
    r"[ \t`*]*+(?:[.,;)|(#<\n]|$|(?:but|and|instead|everywhere|for|in|on|with|while|here|rather|which)\b)"
)
_REMARK = re.compile(
    r"[ \t`]*+(?:[(#←]|//|<-+|(?:is|was|on|with|from|in) )"
    r"(?P<words>[^\n,;.)]*?)(?:[\n,;.)]|\b(?:and|but|while|instead|should)\b)"
)
_CONTRAST = re.compile(r"[`,\s]*+(?:not|but(?: it)?(?: is| was)?|vs\.?|versus)[ `]*+")
_EVERYWHERE = re.compile(r"everywhere|\b(?:all|each|every) (?:of )?(?:the )?(?:elem|val|entr|lane|out)", re.I)


@dataclass(frozen=True)
class Claim:
    label: Label | None
    numbers: tuple[str, ...]
    type: str = ""  # Such as 2x2xf32.
    result: int | None = None
    is_splat: bool = False
    given: tuple[str, ...] = ()  # The input that its sentence names.
    is_checked: bool = False  # A script compares its result with it.

    @property
    def text(self) -> str:
        return f"{self.type}=" * bool(self.type) + " ".join(self.numbers)


def numbers_in(text: str) -> tuple[str, ...]:
    spelt = (number.lower().lstrip("+") for number in _NUMBERS.findall(text))
    return tuple({"true": "1", "false": "0"}.get(number, number) for number in spelt)


def read_claims(text: str, backend: str, heading: Label | None, is_prose: bool) -> Iterator[Claim]:
    """`heading` holds for the values that have no words of their own."""
    text = _NOT_VALUES.sub(" ", tables_as_sentences(text)) + "\n"
    values = islice(filter(_is_value, _VALUE.finditer(text)), MAX_CLAIMS)
    label, result, read_to = heading, None, 0
    given: tuple[str, ...] = ()
    for found, following in pairwise([*values, None]):
        assert found
        words = text[max(read_to, found.start() - cues.CONTEXT_CHARS) : found.start()]
        if is_prose and words != (sentence := cues.sentence_start(words, len(words))):
            label, result, given = None, None, ()
            words = sentence if sentence.strip(" \n`*-") else cues.lead_in(words) * _is_lead_in(words)
        elif not is_prose:
            words = "\n".join(words.strip().splitlines()[-2:])
        for numbered in _RESULT.finditer(words):
            result = int(numbered[1]) if numbered[1] else _ORDINALS.index(numbered[2].lower())
        label = _label(words, backend, label, is_prose)
        stop = min(following.start() if following else len(text), found.end() + 80)
        remark = _REMARK.match(text, found.end(), stop)
        said = label_of(remark["words"], backend) if remark else None
        is_remarked = said in (Label.RIGHT, Label.WRONG) and label is not Label.GIVEN
        read_to = remark.end("words") if remark and is_remarked else found.end()
        if numbers := _numbers(found):
            is_splat = bool(found["all"] or _EVERYWHERE.search(words + text[found.end() : stop][:30]))
            yield Claim(said if is_remarked else label, numbers, found["type"] or "", result, is_splat, given)
            given = numbers if label is Label.GIVEN and is_prose else given
        if not is_prose and text.find("\n", found.end(), stop) >= 0 and "\n" not in words and remark is None:
            label = label if "result" in words or label_of(words, backend) is None else heading


def _is_lead_in(words: str) -> bool:
    """A sentence that has ended introduces a value only from a line above it."""
    return words.rstrip(" `*-").endswith("\n")


def _label(words: str, backend: str, last: Label | None, is_prose: bool) -> Label | None:
    if _CONTRAST.fullmatch(words):
        return opposite(last)
    own = label_of(words, backend)
    is_weak = own is None or (own is Label.SHOWN and not is_prose and last in (Label.RIGHT, Label.WRONG))
    return last if is_weak else own


def _numbers(found: re.Match[str]) -> tuple[str, ...]:
    """Nothing for values that are elided or cut short."""
    if found["all"]:
        return ("1",) if found["all"].lower() == "ones" else ("0",)
    body = found["typed"] or found["list"] or found["row"]
    is_whole = "..." not in body and "…" not in body and body.count("[") == body.count("]")
    return numbers_in(body) if is_whole else ()


def _is_value(found: re.Match[str]) -> bool:
    """A bare number is a value only where words or layout set it apart as one."""
    if not found["row"]:
        return True
    before, after = found.string[max(found.start() - 40, 0) : found.start()], found.end()
    if found["glued"] or (before.endswith("\n") and found.string.startswith(". ", after)):
        return False
    is_ticked = before.endswith("`") and found.string.startswith("`", after)
    return is_ticked or bool(_BEFORE_NUMBER.search(before) and _AFTER_NUMBER.match(found.string, after))
