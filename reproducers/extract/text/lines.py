"""Tells from one line whether it is IR, a command or a tool's output. Works on offsets, not copies."""

import re
from collections.abc import Iterator

from rules import toolchains

TOOLS = "|".join([*toolchains.TOOLS, *toolchains.ALIASES])
TOOL = re.compile(rf"(?<![\w.-])({TOOLS})(?:-\d\d?)?(?:\.exe)?(?=[\"']?(?:\s|$))", re.IGNORECASE)
HEAD_CHARS = 2000  # How much of a line tells what it is.

_SYMBOL = r"[ \t]++(?:\"?[a-z_]++\"?[ \t]++){0,4}@"  # After its visibility, linkage and the like.
_DEFINITION = (
    r"(?:builtin\.)?module[ \t]*+(?:\{|@|attributes\b)"
    rf"|(?:func|(?!\w+\.call\b)[a-z]\w*+\.[\w.]++){_SYMBOL}"
    r"|(?:spv|spirv)\.module\b(?=[^\n]{0,80}(?:Logical|Physical))|util\.initializer\b|transform\.\w*sequence\b"
    r"|\"\w+\.(?:module|func|executable|global)\"\("
)
DEFINITION = re.compile(_DEFINITION)
ALIAS = re.compile(r"([#!][A-Za-z_][\w.$]*+)[ \t]*+=(?!=)")
_OP = r"[a-z_]\w*+\.[\w.]++"
_STATEMENT = re.compile(
    rf"{_DEFINITION}|{ALIAS.pattern}|\{{-#"
    r"|%[\w.$-]++(?::\d+)?(?>(?:, *%[\w.$-]++(?::\d+)?)*)[ \t]*+=[ \t]*+\"?[a-z]"
    rf"|\"{_OP}\"\(|(?:{_OP}|return|call)[ \t(]++(?:%|ins ?\(|@\w+\(|\{{ *indexing_maps|\(?%)"
    rf"|{_OP}(?: [^\n]{{0,200}})? \{{$|return[ \t]*$"
)
_OUTPUT = re.compile(
    r"(?:^|[\w>\")]: )(?:fatal )?(?:error|warning|note|remark): "
    r"|^(?:Stack dump|PLEASE submit|Please report issues|Traceback \(most|LLVM ERROR|UNREACHABLE executed)"
    r"|^(?:EXEC @|result\[\d+\]|\[(?:FAILED|SUCCESS)\]|\[ *(?:FAILED|RUN|OK) *\]|Unranked Memref|\^C)"
    r"|^(?:Segmentation fault|Aborted|Illegal instruction|Bus error|Floating point exception)(?: ?[(:]|$)"
    r"|^\d+\.\s+Program arguments:|^#\d+ +0x[\da-fA-F]{4}|^\d+ +\S+ +0x[\da-f]{8}"
    r"|\bAssertion (?:`.*' )?failed[.:]|(?:^|\d: )[A-Z][A-Z_]{5,20}; "
    r"|^(?:// )?-+/* IR Dump |^(?:// )?\*\*\* IR Dump "
)
_SHELL_PREFIX = re.compile(
    r"""(?:[^\n]{0,200}?[$%#>\u276f\u279c\u03bb\u2717)][ \t]++|\d+[.)][ \t]++|[-*][ \t]++)?  # A prompt.
    (?:[^\n|&]{0,400}+(?:\||&&)[ \t]*+)?  # What feeds or precedes it.
    (?>(?:(?:\w++=\S*+|time|sudo|env|timeout|\d++s?|gdb|lldb|valgrind|not|adb|shell|bazel|run|uv|&|--?[\w=-]*+)
        [ \t]++)*)
    (?:"[^"\n]*+|\S*+)$  # Its folder.""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(
    r"[\"']?[ \t]++(?:[-\u2010-\u2014<$%|\\^`\"'@]|[^\s.]{0,300}+\.++[\w/\\]|[\w/]++[ \t]++-)"
)


def spans(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each line starts, and where the next one does."""
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield start, end
        start = end


def line_end(text: str, start: int) -> int:
    return text.find("\n", start) + 1 or len(text)


def head(text: str, start: int) -> str:
    """The beginning of the line at `start`, stripped."""
    end = text.find("\n", start, start + HEAD_CHARS)
    return text[start : end if end >= 0 else start + HEAD_CHARS].strip()


def starts_statement(line: str) -> bool:
    return bool(_STATEMENT.match(line))


def is_comment(line: str) -> bool:
    return line.startswith("//") and " IR Dump " not in line


def is_output(line: str) -> bool:
    return not is_comment(line) and bool(_OUTPUT.search(line))


def is_caret(line: str) -> bool:
    return "^" in line and not line.strip("^~ ")


def is_command(line: str) -> bool:
    """A tool with arguments, preceded by nothing but a prompt, a path or a wrapper."""
    tool = TOOL.search(line)
    if not tool or not _ARGUMENT.match(line, tool.end()) or "`" in line[: tool.start()]:
        return False
    return not is_output(line) and bool(_SHELL_PREFIX.match(line[: tool.start()]))
