"""Reads the commands on a lit test's RUN lines, and respells them where they stand. Nothing is run."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from rules.engine.text import Edit, splice
from rules.model import Command, option_name

_CONTINUATION = re.compile(r"\\[ \t\r]*+\n[ \t]*+//[ \t]*+RUN:")
_RUN = re.compile(rf"//[ \t]*+RUN:((?>(?:{_CONTINUATION.pattern}|[^\r\n])*))")
_WORD = r"""(?>(?:[^\s'"|;<>&\\]++|\\.|'[^']*+'|"(?>(?:[^"\\]++|\\.)*)")+)"""
_TOKEN = re.compile(
    rf"(?P<merge>2>&1)|(?P<redirect>\d?>|<)\s*(?P<file>{_WORD})|(?P<end>&&|;)|(?P<pipe>\|(?![|&]))"
    rf"|(?P<word>{_WORD})|\S"
)
_QUOTED = re.compile(r"""'([^']*+)'|"((?>(?:[^"\\]++|\\.)*))"|\\(.)""")
_PIECE = re.compile(r"""[\w.-]+|[^\s'"\\]""")
_FILE = re.compile(r"-|%.*|.*\.mlir")


@dataclass(frozen=True)
class Word:
    text: str  # Without its quotes. An option and its value are one word, joined with `=`.
    start: int
    end: int


@dataclass
class Call:
    """One program of a pipeline."""

    words: list[Word]
    redirects: dict[str, str]  # From `<`, `>`, `2>` and `2>&1` to a file.
    is_negated: bool = False  # By lit's `not`.
    is_plain: bool = True  # False if it has shell syntax that is not understood.

    @property
    def options(self) -> list[Word]:
        """Without the output file."""
        return [word for word in self.words[1:] if _is_option(word.text) and option_name(word.text) != "o"]

    @property
    def command(self) -> Command:
        return Command(self.words[0].text, tuple(word.text for word in self.options))

    @property
    def source(self) -> str:
        """The file that it reads, or `-` for the pipe."""
        files = (word.text for word in self.words[1:] if not _is_option(word.text))
        return next(files, self.redirects.get("<", "-"))

    @property
    def target(self) -> str:
        """The file that it writes, or `-` for the pipe."""
        outputs = Command("", tuple(word.text for word in self.words if _is_option(word.text))).values("o")
        return next((file for file in outputs if file != "-"), self.redirects.get(">", "-"))

    def add(self, word: Word) -> None:
        last = self.words[-1] if self.words else None
        if not last and word.text == "not":
            self.is_negated = True
        elif last and _is_value(last.text, word.text):
            self.words[-1] = Word(f"{last.text}={word.text}", last.start, word.end)
        else:
            self.words.append(word)


def pipelines(text: str) -> Iterator[list[Call]]:
    for line in _RUN.finditer(text):
        calls = [Call([], {})]
        for token in _TOKEN.finditer(_on_one_line(line[1])):
            if token["word"]:
                start, end = (line.start(1) + offset for offset in token.span())
                calls[-1].add(Word(_unquoted(token["word"]), start, end))
            elif token["merge"] or token["redirect"]:
                calls[-1].redirects[token["merge"] or token["redirect"]] = _unquoted(token["file"] or "")
            elif token["pipe"]:
                calls.append(Call([], {}))
            elif token["end"]:
                yield [call for call in calls if call.words]
                calls = [Call([], {})]
            else:
                calls[-1].is_plain = False
        yield [call for call in calls if call.words]


def respell(text: str, call: Call, command: Command) -> Iterator[Edit]:
    """The edits that turn a call into `command`. Its files, quotes and line breaks stay."""
    tool, options = call.words[0], call.options
    if command.tool != tool.text:
        yield tool.start, tool.end, command.tool
    changes = SequenceMatcher(None, call.command.args, command.args, autojunk=False).get_opcodes()
    for _, first, last, new_first, new_last in (change for change in changes if change[0] != "equal"):
        end = options[last - 1].end if last else tool.end
        for word, new in zip_longest(options[first:last], command.args[new_first:new_last]):
            if word is None:
                yield end, end, f" {_quoted(new)}"
            elif new is None:
                yield word.start - (text[word.start - 1] == " "), word.end, ""
            else:
                yield word.start, word.end, _respelt(text[word.start : word.end], new)


def _is_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _is_value(option: str, word: str) -> bool:
    """Whether a word is the value of the option before it, with a space in place of `=`."""
    if not _is_option(option) or "=" in option or _is_option(word):
        return False
    return option_name(option) == "o" or not _FILE.fullmatch(word)


def _on_one_line(text: str) -> str:
    """Of the same length, so that offsets hold."""
    return _CONTINUATION.sub(lambda gap: " " * len(gap[0]), text)


def _unquoted(word: str) -> str:
    return " ".join(_QUOTED.sub(lambda part: part[part.lastindex or 0].replace('\\"', '"'), word).split())


def _quoted(option: str, quote: str = '"') -> str:
    name, equals, value = option.partition("=")
    if shlex.quote(value) == value or not value:
        return option
    return (
        name + equals + (shlex.quote(value) if re.search(r"""['"$`\\]""", value) else quote + value + quote)
    )


def _respelt(written: str, option: str) -> str:
    """A pipeline that is quoted over several lines keeps them: only the pieces that differ are replaced."""
    if "\n" not in written or not written.endswith(("'", '"')):
        return _quoted(option, "'" if "'" in written else '"')
    old, new = list(_PIECE.finditer(_on_one_line(written))), list(_PIECE.finditer(option))
    pieces = SequenceMatcher(None, [piece[0] for piece in old], [piece[0] for piece in new], autojunk=False)

    def edits() -> Iterator[Edit]:
        for change, first, last, new_first, new_last in pieces.get_opcodes():
            if change == "equal":
                continue
            added = option[new[new_first].start() : new[new_last - 1].end()] if new_last > new_first else ""
            if first == last:  # Before the next piece, which is inside the quotes.
                place = old[first].start() if first < len(old) else old[-1].end()
                is_apart = (
                    new_first and option[new[new_first].start() - 1] == " " and written[place - 1] != " "
                )
                is_followed = option[new[new_last - 1].end() :].startswith(" ")
                yield place, place, " " * bool(is_apart) + added + " " * is_followed
            for piece in old[first:last]:
                yield *piece.span(), added if piece is old[first] else ""

    return splice(written, edits())
