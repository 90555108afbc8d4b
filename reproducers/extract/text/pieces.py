"""Cuts posts into stretches of prose, IR, commands, output, scripts and diffs, in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from reproducers.extract import limits
from reproducers.extract.scripts.source import find_script
from reproducers.extract.text import lines
from reproducers.extract.text.blocks import Block, split_blocks
from reproducers.extract.text.programs import Shape, measure

_DIFF = re.compile(r"^(?:diff --git |--- \S[^\n]*+\n\+\+\+ )", re.MULTILINE)
_ECHOED = re.compile(
    r"^[$ ]*echo +(?:-e +)?(['\"])((?>(?:(?!\1).){1,20000}))\1 *\|", re.MULTILINE | re.DOTALL
)
_STRING_OPENING = re.compile(r"(\"\"\"|'''|R\"\w*\()(?=module|func|#)|(?<=\})(?=\"\"\"|''')")
_QUOTE_MARK = re.compile("['\"]")
_NEXT_OPTION = re.compile(r"--?[a-zA-Z]|\|")


class Role(Enum):
    PROSE = auto()
    IR = auto()
    COMMAND = auto()
    OUTPUT = auto()  # Logs, values, and any other text shown as code.
    SCRIPT = auto()  # Python at first; once read, each command line that it amounts to.
    EXPECTED = auto()  # A value that a script compares its result with.
    DIFF = auto()


@dataclass(frozen=True)
class Piece:
    role: Role
    text: str
    post: int = 0
    shape: Shape | None = None
    origin: str = ""  # The link or file that it came from, if not the post itself.
    follows_command: bool = False  # IR that a command printed, in the same block.
    is_test: bool = False  # IR that a patch adds.


def read_post(body: str, post: int) -> Iterator[Piece]:
    for block in split_blocks(body):
        yield from read_block(block, post)


def read_block(block: Block, post: int, origin: str = "") -> Iterator[Piece]:
    text = block.text
    if diff := ("+++ " in text or "diff --git " in text) and _DIFF.search(text):
        yield from _scan(text[: diff.start()], block.is_code, post, origin)
        yield Piece(Role.DIFF, text[diff.start() :], post, origin=origin)
    elif script := find_script(text, block.language):
        yield from _scan(script.before, block.is_code, post, origin)
        yield Piece(Role.SCRIPT, script.source, post, origin=origin)
        yield from _scan(script.after, block.is_code, post, origin)
    else:
        if len(text) <= limits.TEXT_CHARS:
            text = _STRING_OPENING.sub(r"\1\n", _ECHOED.sub(r"\2\n", text, count=4) if "|" in text else text)
        yield from _scan(text, block.is_code, post, origin)


def _scan(text: str, is_code: bool, post: int, origin: str) -> Iterator[Piece]:
    plain = Role.OUTPUT if is_code else Role.PROSE
    role, start, position = plain, 0, 0  # The stretch being gathered, and the line being read.
    comments = None  # Where the `//` lines just before this one start: they go with IR or a command.
    in_log = False  # From a tool's message to the next blank line, loose ops are its quotations.
    command_end = -1

    def gathered(end: int) -> Iterator[Piece]:
        if stretch := _shortened(text, start, end).strip("\n").rstrip():
            yield Piece(role, stretch, post, origin=origin)

    while position < len(text):
        line, after = lines.head(text, position), lines.line_end(text, position)
        first = position if comments is None else max(comments, start)
        if not line:
            in_log = False
            if role is not plain:
                yield from gathered(position)
                role, start = plain, position
        elif lines.is_comment(line):
            comments = first
        elif _starts_ir(text, line, after, in_log):
            extent = measure(text, position)
            after = max(after, extent.end)
            yield from gathered(first)
            ir = text[first:after] + "}\n" * extent.unclosed
            yield Piece(Role.IR, ir, post, extent.shape, origin, follows_command=first == command_end)
            role, start, comments, in_log = plain, after, None, False
        elif lines.is_command(line) and not text.endswith("Invoked with:\n", 0, position):
            after = _command_end(text, position)
            yield from gathered(first)
            yield Piece(Role.COMMAND, text[first:after], post, origin=origin)
            role, start, comments, in_log = plain, after, None, False
            command_end = -1 if "<<" in line else after
        elif lines.is_output(line) and (is_code or "`" not in line.partition(":")[0]):
            if role is Role.PROSE:
                yield from gathered(position)
                role, start = Role.OUTPUT, position
            after, comments, in_log = _quotation_end(text, line, after), None, True
        else:
            comments = None
        position = after
    yield from gathered(len(text))


def _shortened(text: str, start: int, end: int) -> str:
    """Both ends of a long stretch: a failure is told at the start of a log, or after its dumps."""
    if end - start <= limits.TEXT_CHARS:
        return text[start:end]
    half = limits.TEXT_CHARS // 2
    return f"{text[start : start + half]}\n{text[end - half : end]}"


def _starts_ir(text: str, line: str, after: int, in_log: bool) -> bool:
    if not lines.starts_statement(line) or lines.is_caret(lines.head(text, after)):
        return False
    return not in_log or bool(lines.DEFINITION.match(line) or lines.ALIAS.match(line))


def _quotation_end(text: str, line: str, after: int) -> int:
    """Steps over the IR that a line of a log brings with it."""
    if line.endswith("see current operation:") or (" IR Dump " in line and "Failed" in line):
        return measure(text, after).end
    if "see current operation:" in line and line.endswith("{"):
        return _regions_end(text, after)
    return after


def _regions_end(text: str, start: int) -> int:
    """The end of the regions of an op in generic form, whose lines are all indented."""
    for first, _ in lines.spans(text, start):
        if text[first] not in " \t^}":
            return first
    return len(text)


def _command_end(text: str, start: int) -> int:
    """Takes in continuation lines, whether or not they are marked as such."""
    quote = ""  # The one that is open.
    for first, after in lines.spans(text, start):
        line, following = text[first:after].strip(), lines.head(text, after)
        for mark in _QUOTE_MARK.finditer(line):
            opens = not quote and (mark.start() == 0 or line[mark.start() - 1] in "= ")
            quote = mark[0] if opens else "" if mark[0] == quote else quote
        is_marked = line.endswith(("\\", " ^", " `", "|", "&&"))
        if not (is_marked or (quote and following) or _NEXT_OPTION.match(following)) or lines.is_output(
            following
        ):
            return after
    return len(text)
