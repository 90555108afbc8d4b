"""Options that a thread names outside any command, and what it says of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from reproducers.extract import limits
from reproducers.extract.commands.options import INPUTS
from reproducers.extract.commands.shell import read_pipelines
from reproducers.extract.document import Document
from reproducers.extract.text import lines
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance
from rules.model import option_name
from rules.toolchains import IREE, ToolRole

_IN_PROSE = re.compile(
    r"`++[ \t]*+(?P<code>[^`]*+)`*+|https?://\S++"
    r"|(?<![\w-])(?P<bare>--[a-z][\w-]*+(?:=(?:\"[^\"\n]*+\"|'[^'\n]*+'|\S{0,2000}\w))?"
    r"|-[a-z]\w++(?>(?:-\w++)+)|-canonicalize|-cse)"
)
# On a line of their own, after a downstream project's own `-opt`, or as strings in code.
_IN_CODE = re.compile(
    r"^[ \t]*+(--?[a-z][\w-]{3}[^\n]*+)|^[$ ]*+\S{1,200}-opt ([^\n|]*+)|[\"'](--iree-[^\s\"']++)",
    re.MULTILINE,
)
_FOR_OTHER_TOOLS = re.compile(r"D[A-Z]|W|O\d|f[a-z]+=|std=|upgrade|pre$|find-links|no-index|.$")
_RUNTIME = re.compile(r"device(?:_\w+)?|driver|(?:entry_)?function|expected_\w+|(?:task|vulkan|cuda|hip)_\w+")
LEFT_OUT = re.compile(r"\b(?:without|remov\w+|drop\w*|omit\w*|w/o) (?:the )?(?:flag |pass )?", re.IGNORECASE)
_ADDED = re.compile(
    r"\b(?:add\w*|with|enabl\w+|pass(?:ing)?|insert\w*|append\w*) (?:the )?(?:flag |pass )?$", re.I
)


@dataclass(frozen=True)
class LooseOption:
    arg: str
    stance: Stance  # Of a command that has it.
    is_added: bool = False  # The words put it on top of some command.

    @property
    def name(self) -> str:
        return option_name(self.arg)

    @property
    def is_for_runtime(self) -> bool:
        return self.name in INPUTS or bool(_RUNTIME.fullmatch(self.name))


def read_loose_options(document: Document, post: int) -> list[LooseOption]:
    """Leaves out those that are said to make things work, and repeats."""
    options: dict[object, LooseOption] = {}
    for text, stance, is_added in islice(_texts(document, post), limits.COMMANDS):
        chains = (
            read_pipelines(f"{IREE.tool(ToolRole.COMPILER)} {text}") if stance is not Stance.WORKS else []
        )
        for arg in chains[0][0].command.args if chains else ():
            option = LooseOption(arg, stance, is_added)
            key = len(options) if option.name in INPUTS else arg.lstrip("-")
            is_new = key not in options or (stance is Stance.FAILS and not options[key].is_added)
            if is_new and not _FOR_OTHER_TOOLS.match(arg.lstrip("-")):
                options[key] = option
    return list(options.values())


def _texts(document: Document, post: int) -> Iterator[tuple[str, Stance, bool]]:
    for index in document.indices(post):
        if document.pieces[index].role is Role.OUTPUT:
            for groups in _IN_CODE.findall(document.pieces[index].text):
                yield "".join(groups).rstrip("\\ "), cues.stance(document.lead_in(index)), False
    for text in (document.prose(post), document.title if post == 0 else ""):
        for found in _IN_PROSE.finditer(text):
            flags = found["code"] or found["bare"] or ""
            flags = flags if flags.startswith("-") else " ".join(map("".join, _IN_CODE.findall(flags)))
            if flags and not lines.TOOL.search(flags):
                before = cues.sentence_start(text, found.start())
                stance = cues.stance(before, cues.sentence_rest(text, found.end()))
                if re.search(f"{LEFT_OUT.pattern}$", before[-40:], re.IGNORECASE):
                    stance = Stance.WORKS if stance is Stance.FAILS else Stance.FAILS
                yield flags, stance, bool(_ADDED.search(before[-40:]))
