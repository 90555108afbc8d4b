"""The MLIR tests that a unified diff adds."""

import re
from collections.abc import Iterator
from itertools import islice

from reproducers.extract.commands.lit import run_comments
from reproducers.extract.text import lines
from reproducers.extract.text.programs import Shape, measure
from rules.tokens import SPLIT

_FILE = re.compile(r"^\+\+\+ (?:b/)?(\S+)[^\n]*+\n", re.MULTILINE)
_FILE_END = re.compile(r"^(?:diff --git |--- (?:a/|/dev/null)|-- $)", re.MULTILINE)
_HUNK = re.compile(r"^@@ [^\n]*+\n", re.MULTILINE)

Line = tuple[str, bool]  # Its text, and whether the diff adds it.


def added_tests(diff: str) -> Iterator[tuple[str, str]]:
    """For each `.mlir` file, its path and the added tests under the RUN lines that the diff shows."""
    _, *parts = _FILE.split(diff)
    for path, changes in zip(parts[::2], parts[1::2], strict=True):
        if not path.endswith(".mlir"):
            continue
        hunks = [_new_side(hunk) for hunk in _HUNK.split(_FILE_END.split(changes, 1)[0])[1:]]
        tests = [test for hunk in hunks for chunk in _chunks(hunk) if (test := _test(chunk))]
        if tests:
            header = run_comments("\n".join(text for hunk in hunks for text, _ in hunk))
            yield path, "".join(f"{line}\n" for line in header) + f"\n{SPLIT}\n\n".join(tests)


def _new_side(hunk: str) -> list[Line]:
    kept = (line for line in hunk.splitlines() if not line.startswith(("-", "\\")))
    return [(line[1:] if line[:1] in "+ " else line, line.startswith("+")) for line in kept]


def _chunks(hunk: list[Line]) -> Iterator[list[Line]]:
    chunk: list[Line] = []
    for line in hunk:
        if line[0].strip() == SPLIT:
            yield chunk
            chunk = []
        elif not run_comments(line[0]):
            chunk.append(line)
    yield chunk


def _test(chunk: list[Line]) -> str:
    """The whole definitions in a chunk, if the diff adds code to it. Context lines may be cut anywhere."""
    code = [index for index, (text, is_added) in enumerate(chunk) if is_added and _is_code(text.strip())]
    if not code:
        return ""
    definitions = (index for index, (text, _) in enumerate(chunk) if lines.DEFINITION.match(text))
    for first in (0, code[0], *islice(definitions, 2)):
        text = "".join(f"{line}\n" for line, _ in chunk[first:])
        extent = measure(text, 0)
        if extent.shape is Shape.PROGRAM:
            return text[: extent.end].lstrip("\n") + "}\n" * extent.unclosed
    return ""


def _is_code(line: str) -> bool:
    return line not in ("", "}") and not lines.is_comment(line)
