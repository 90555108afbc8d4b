"""Splits a post into prose and code.

A Markdown parser would misread what people type: fences that open or close in the middle of a
line, are never closed, or are a single backtick. So code is found by its markers alone.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bs4 import UnicodeDammit

_BACKTICKS, _TILDES = "```+", r"~(?<![^\n]~)~~+"
_MARKER = re.compile(rf"{_BACKTICKS}|{_TILDES}|<pre\b[^<>\n]{{0,80}}>")
_CLOSING = {"`": re.compile(_BACKTICKS), "~": re.compile(_TILDES), "<": re.compile("</pre>")}
_LANGUAGE = re.compile(r"[ \t]*+(?!(?:mlir|iree)-|module\b)([\w+#-]*+)[ \t]*+\n")
_TICKED_IR = re.compile(r"(?<!`)``?+(\s*+(?:func\.func |func @|module [{@a]|[%#][\w:]+ = )[^`]*+)``?")
_QUOTE = re.compile(r"^ {0,3}> ?(?=[^\s{:,)>])[^\n]*+(?>(?:\n {0,3}>[^\n]*+)*)", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^ {0,3}(?:> ?)+", re.MULTILINE)
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#\d{2,4}|#x[\da-fA-F]{2,4});")
_TAG = re.compile(r"</?(?:details|summary|p|br|div|code|b|i|strong|em|blockquote)(?: open| ?/)?>")
# Comments, and summaries that only invite a click and would hide the sentence before them.
_UNSPOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<summary>\W{0,9}(?:click|details|expand)[\w !.]{0,20}</summary>",
    re.DOTALL | re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}[A-Za-z]")
_PLAIN = {"\r\n": "\n", "\r": "\n", "\xa0": " ", "\ufeff": "", "\u200b": ""}


@dataclass(frozen=True)
class Block:
    text: str
    is_code: bool = False
    language: str = ""


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 with its byte order mark, or what Windows saves by default."""
    return clean(UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "")


def clean(text: str) -> str:
    """Without what editors, terminals and web pages add."""
    for odd, plain in _PLAIN.items():
        text = text.replace(odd, plain)
    return _COLOUR.sub("", text)


def split_blocks(body: str) -> Iterator[Block]:
    text = _ENTITY.sub(lambda entity: clean(html.unescape(entity[0])), clean(body))
    prose_start = position = 0
    while opening := _MARKER.search(text, position):
        closing = _closing(text, opening)
        end, position = closing.span() if closing else (len(text), len(text))
        if closing and opening[0][0] == "`" and text.find("\n", opening.end(), end) < 0:
            continue
        yield from _prose(text[prose_start : opening.start()])
        yield _code(text, opening, end)
        if closing and closing[0][0] == "`" and _names_language(text, closing):
            position = closing.start()  # The fence was left open, and this is the next one.
        prose_start = position
    yield from _prose(text[prose_start:])


def _closing(text: str, opening: re.Match[str]) -> re.Match[str] | None:
    markers = _CLOSING[opening[0][0]].finditer(text, opening.end())
    return next((found for found in markers if not _is_in_comment(text, found)), None)


def _is_in_comment(text: str, marker: re.Match[str]) -> bool:
    """Whether it stands in the middle of a `//` comment of the code."""
    before = text[max(marker.start() - 200, 0) : marker.start()].rpartition("\n")[2]
    return before.lstrip().startswith("//") and bool(
        re.match(r" ?\w+ ?\w", text[marker.end() : marker.end() + 40])
    )


def _names_language(text: str, marker: re.Match[str]) -> bool:
    language = _LANGUAGE.match(text, marker.end())
    return bool(language and language[1] and text[marker.start() - 1] == "\n")


def _code(text: str, opening: re.Match[str], end: int) -> Block:
    if opening[0][0] == "<":
        return Block(_TAG.sub("", text[opening.end() : end]), is_code=True)
    language = _LANGUAGE.match(text, opening.end(), end)
    code = text[language.end() if language else opening.end() : end]
    if text[max(opening.start() - 4, 0) : opening.start()].rstrip(" ").endswith(">") and code[:1] in "> ":
        code = _QUOTE_MARK.sub("", code)
    return Block(code, is_code=True, language=language[1].lower() if language else "")


def _prose(text: str) -> Iterator[Block]:
    text = _TAG.sub("\n", _UNSPOKEN.sub("", text))
    text = _QUOTE.sub(lambda quote: _QUOTE_MARK.sub("", quote[0]), text)
    for index, part in enumerate(_TICKED_IR.split(text)):
        if part and not part.isspace():
            yield Block(part, is_code=index % 2 == 1)
