"""Reads shell text for the tools that it calls. Nothing is run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from reproducers.extract import limits
from reproducers.extract.commands.options import Invocation, bare_name, read_invocation
from reproducers.extract.text import lines
from reproducers.model import Assumed, Assumption
from rules.toolchains import ALIASES

Pipeline = tuple[Invocation, ...]

_TOKEN = re.compile(
    r"""(?P<redirect>[\d&]?>>?(?:&\d)?|<+)|(?P<pipe>\|&|\|(?!\|))|(?P<end>&&|\|\||[;\n])
    |(?<!\S)(?:\#|//\ )[^\n]*+  # A comment.
    |(?P<word>(?>(?:[^\s'"|;<>\\&]++|\\[^\n]?|'[^']*+'|"(?>(?:[^"\\]++|\\.)*)"|(?<==)&)+))""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""'([^']*+)'|"((?>(?:[^"\\]++|\\.)*))"|\\([ ()"'{}\[\]<>;&|])""")
_CONTINUATION = re.compile(
    r"(?:\\|(?<= )[\^`])[ \t]*+\n[ \t]*+(?:>>? ++(?=-))?"
    r"|\n(?=[ \t]*+(?:--?[a-zA-Z]|\|))|(?<=\|)[ \t]*+\n| \\ "
)
_PLACEHOLDER = re.compile(r"<[A-Za-z][\w./ |-]{0,60}>|(?<==)\{[\w-]++[|,][\w|,-]++\}")
_TYPOGRAPHY = str.maketrans(
    {0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'", 0x2010: "-", 0x2011: "-", 0x2212: "-"}
)
_LONG_DASH = re.compile(r"(?<!\S)-?[\u2013\u2014]-?")  # What an editor makes of two hyphens.
_ASSIGNMENT = re.compile(
    r"^[$ \t]*+(?:export )?([A-Za-z_]\w*+)="
    r"""(?:"([^"]{0,2000}+)"|'([^']{0,2000}+)'|\(([^()]{0,2000}+)\)|(\S{1,2000}+)$)""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\"\$\{(\w+)\[@\]\}\"|\$\{(\w+)(?:\[@\])?\}|\$(\w+)")
_SUBSTITUTIONS = 50
# They change nothing that a verdict rests on.
_FILTERS = re.compile(
    r"cat|echo|printf|tee|e?grep|rg|head|tail|less|more|sed|awk|wc|sort|cut|bat|pbcopy|\W*|\$placeholder"
)


def read_variables(text: str) -> dict[str, str]:
    return {
        name: " ".join("".join(values).replace("\\\n", " ").split())
        for name, *values in _ASSIGNMENT.findall(text)
    }


def read_pipelines(text: str, variables: Mapping[str, str] = {}, in_prose: bool = False) -> list[Pipeline]:
    """The known tools of each pipeline. In prose, a command ends at the first plain word."""
    text = _ASSIGNMENT.sub(
        _unless_prefix, _LONG_DASH.sub("--", text[: limits.COMMAND_CHARS].translate(_TYPOGRAPHY))
    )
    text = _VARIABLE.sub(lambda use: variables.get(use[use.lastindex or 0], use[0]), text, _SUBSTITUTIONS)
    text = _CONTINUATION.sub(" ", _PLACEHOLDER.sub("$placeholder", text))
    pipelines = []
    for stages in _split(text):
        invocations = [found for words in stages if (found := _read_stage(words, in_prose))]
        if invocations and stages[0][:1] == ["cat"]:
            invocations[0] = replace(invocations[0], source=bare_name(stages[0][-1]))
        if any(found.command.args or found.source for found in invocations):  # Not just a tool's name.
            pipelines.append((*invocations[:-1], _with_other_stages(invocations[-1], stages, in_prose)))
    return pipelines


def _unless_prefix(assignment: re.Match[str]) -> str:
    """A tool's name in the value of a variable is no call of it."""
    return "" if lines.TOOL.search(assignment[0]) and assignment.lastindex != 5 else assignment[0]


def _with_other_stages(last: Invocation, stages: list[list[str]], in_prose: bool) -> Invocation:
    """Keeps a FileCheck, and says which programs of the pipeline are not run."""
    for words in filter(None, stages):
        program = bare_name(words[0])
        if any(map(_tool, words)):
            left_out = "not" if words[0] == "not" else ""
        elif program.startswith("FileCheck"):
            check = read_invocation("FileCheck", words[1:], in_prose)
            last, left_out = replace(last, file_check=check.command if check else None), ""
        else:
            left_out = "" if _FILTERS.fullmatch(program) else program
        if left_out:
            code = Assumed.DROPPED_FLAG if left_out == "not" else Assumed.DROPPED_STEP
            dropped = Assumption(code, f"The step `{left_out}` of the command was not run.")
            last = replace(last, assumptions=(*last.assumptions, dropped))
    return last


def _split(text: str) -> Iterator[list[list[str]]]:
    """Words by pipeline and stage. Redirects become the equivalent arguments."""
    stages: list[list[str]] = [[]]
    redirect = ""
    for token in _TOKEN.finditer(text):
        if token["end"]:
            yield stages
            stages, redirect = [[]], ""
        elif token["pipe"]:
            stages.append([])
        elif token["redirect"]:
            redirect = "" if token[0][-1].isdigit() else token[0]
        elif token["word"]:
            word = _QUOTED.sub(_unquoted, token["word"])
            if redirect in ("", "<") or lines.TOOL.search(word):  # A `>` before a tool is a prompt.
                stages[-1].append(word)
            elif redirect in (">", "1>"):
                stages[-1].append(f"-o={word}")
            redirect = ""
    yield stages


def _unquoted(quoted: re.Match[str]) -> str:
    content = quoted[quoted.lastindex or 0].replace('\\"', '"')
    return " ".join(content.split()) if "\n" in content else content


def _read_stage(words: list[str], in_prose: bool) -> Invocation | None:
    for index, word in enumerate(words):
        if tool := _tool(word):
            rest = [
                word for word in words[index + 1 :] if not _tool(word) and word not in ("--", "\\", "...", "")
            ]
            return read_invocation(tool, rest, in_prose)
    return None


def _tool(word: str) -> str:
    found = None if word.startswith("-") else lines.TOOL.search(word)
    if not found or found.end() < len(word):
        return ""
    return ALIASES.get(found[1].lower(), found[1].lower())
