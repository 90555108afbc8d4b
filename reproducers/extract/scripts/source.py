"""Finds a Python script in a block of text."""

import ast
import re
import textwrap
import warnings
from dataclasses import dataclass

from reproducers.extract import limits

_START = re.compile(
    r"^[ \t]{0,16}(?:>>> )?(?:import [\w.]+(?:,| as |[ \t]*$)|from [\w.]+ import )", re.MULTILINE
)
_USES_TOOLS = re.compile(r"compile_(?:str|file)\b|PassManager|subprocess|iree\.(?:compiler|runtime)|ireec\b")
_ATTEMPTS = 4


@dataclass(frozen=True)
class Script:
    before: str
    source: str
    after: str


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About escapes in a stranger's strings.
        return ast.parse(source)


def find_script(text: str, language: str) -> Script | None:
    """The longest stretch that parses, from the first import. Output often follows in the same block."""
    if len(text) > limits.SCRIPT_CHARS or not _USES_TOOLS.search(text):
        return None
    imports = _START.search(text)
    is_tagged = language in ("py", "python", "python3") or re.match(r"\s*+\w+ = ", text)
    if not imports and not is_tagged:
        return None
    start = imports.start() if imports and not is_tagged else 0
    rest = text[start:].split("\n")
    if rest[0].startswith(">>> "):  # A session: what was typed, then what it printed.
        typed = [line[4:] for line in rest if line.startswith((">>> ", "... "))]
        rest = [*typed, *(line for line in rest if not line.startswith((">>>", "...")))]
    count = len(rest)
    for _ in range(_ATTEMPTS):
        source = textwrap.dedent("\n".join(rest[:count]))
        try:
            parse(source)
        except SyntaxError as error:
            count = min(count, error.lineno or count) - 1
        except ValueError, RecursionError, MemoryError:
            return None
        else:
            script = Script(text[:start], source, "\n".join(rest[count:]))
            return script if _USES_TOOLS.search(source) else None
    return None
