"""Reads shell text for the tools that it calls. Nothing is run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from reproducers.extract import limits
from reproducers.extract.commands.options import Invocation, bare_name, read_invocation
from reproducers.extract.text import lines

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
_TYPOGRAPHY = str.maketrans({0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'", 0x2013: "--", 0x2014: "--"})
_ASSIGNMENT = re.compile(
    r"^[$ \t]*+(?:export )?([A-Za-z_]\w*+)="
    r"""(?:"([^"]{0,2000}+)"|'([^']{0,2000}+)'|\(([^()]{0,2000}+)\)|(\S{1,2000}+)$)""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\"\$\{(\w+)\[@\]\}\"|\$\{(\w+)(?:\[@\])?\}|\$(\w+)")
_SUBSTITUTIONS = 50
_RENAMED = {"ireec": "iree-compile", "iree-translate": "iree-compile"}


def read_variables(text: str) -> dict[str, str]:
    return {
        name: " ".join("".join(values).replace("\\\n", " ").split())
        for name, *values in _ASSIGNMENT.findall(text)
    }


def read_pipelines(text: str, variables: Mapping[str, str] = {}, in_prose: bool = False) -> list[Pipeline]:
    """The known tools of each pipeline. In prose, a command ends at the first plain word."""
    text = text[: limits.COMMAND_CHARS].translate(_TYPOGRAPHY)
    text = _VARIABLE.sub(lambda use: variables.get(use[use.lastindex or 0], use[0]), text, _SUBSTITUTIONS)
    text = _CONTINUATION.sub(" ", _PLACEHOLDER.sub("$placeholder", text))
    pipelines = []
    for stages in _split(text):
        invocations = [found for words in stages if (found := _read_stage(words, in_prose))]
        if invocations and stages[0][:1] == ["cat"]:
            invocations[0] = replace(invocations[0], source=bare_name(stages[0][-1]))
        if any(found.command.args or found.source for found in invocations):  # Not just a tool's name.
            pipelines.append(tuple(invocations))
    return pipelines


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
    return _RENAMED.get(found[1].lower(), found[1].lower())
