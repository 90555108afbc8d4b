"""Finds where a stretch of IR ends, and whether it is a whole program, a fragment or a sketch."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from reproducers.extract.text import lines
from rules.tokens import COMMENT, STRING

_STRING_OR_COMMENT = re.compile(f"{STRING}|{COMMENT}")
_ELISION = re.compile(r"\.\.\.|…|<(?:snip|omitted|truncated|elided)\b", re.IGNORECASE)
_VARIADIC = re.compile(r"llvm\.|vararg")
_SENTENCE = re.compile(r"[A-Z][a-z']*+,? (?:[\w',`-]++ ){2}|#{1,6} \w|\*\*\w|\"\"\"|'''|EOF$|\$ ")
_CONTINUES = re.compile(r"[:{}>)\]]|->|(?:ins|outs|loc) ?\(|attributes\b|(?:to|into|else|do|reducer)\b|\^bb")
_FINISHED = re.compile(r"\}|(?:\w+\.)?[rR]eturn")


class Shape(Enum):
    PROGRAM = auto()
    FRAGMENT = auto()  # Ops outside any function.
    ALIASES = auto()
    SKETCH = auto()  # Elided or cut short.


@dataclass(frozen=True)
class Extent:
    end: int
    shape: Shape
    unclosed: int = 0  # Braces that a program lacks at its very end.


def without_strings(ir: str) -> str:
    """With comments removed and strings emptied."""
    return _STRING_OR_COMMENT.sub(lambda found: '""' if ir[found.start()] == '"' else "", ir)


def measure(text: str, start: int) -> Extent:
    """Follows the IR that begins at `start` until something else does."""
    end, depth, shape, is_elided = start, 0, Shape.ALIASES, False
    last = ""  # The end of the last line of code.
    last_start = ""
    is_open = False  # Whether the last statement may go on.
    for first, after in lines.spans(text, start):
        line = lines.head(text, first)
        if not line or lines.is_comment(line):
            end = after if line else end
            is_open = is_open and bool(line)
            continue
        is_statement = depth == 0 and lines.starts_statement(line)
        if line[0] not in "%}" and not is_statement and _is_foreign(line):
            break
        if depth == 0 and not is_statement and not _goes_on(line, last, is_open):
            break
        code = text[first:after]
        if '"' in code or "//" in code:
            code = without_strings(code)
        change = code.count("{") + code.count("(") + code.count("[")
        change -= code.count("}") + code.count(")") + code.count("]")
        if depth + change < 0:
            break
        if is_statement and shape is not Shape.PROGRAM and line[0] not in "#!{":
            shape = Shape.PROGRAM if lines.DEFINITION.match(line) else Shape.FRAGMENT
        if ".." in code or "…" in code or "<" in line[:1]:
            is_elided = is_elided or bool(_ELISION.search(code) and not _VARIADIC.search(code))
        depth, end, is_open = depth + change, after, True
        last, last_start = code[-80:].rstrip(), line
    lacks_braces = shape is Shape.PROGRAM and depth <= 2 and _FINISHED.match(last_start)
    if is_elided or (depth and not lacks_braces):
        return Extent(end, Shape.SKETCH)
    return Extent(end, shape, depth)


def _is_foreign(line: str) -> bool:
    if _SENTENCE.match(line) or lines.is_caret(line):
        return True
    return not lines.starts_statement(line) and (lines.is_output(line) or lines.is_command(line))


def _goes_on(line: str, last: str, is_open: bool) -> bool:
    """Whether a line outside all brackets belongs to the statement before it."""
    if line in ("...", "…"):
        return True
    return is_open and (last.endswith((",", "<", "=", ":", "->", " to")) or bool(_CONTINUES.match(line)))
