"""Every command that a thread shows, joined into chains, with what is said about each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from reproducers.extract import limits
from reproducers.extract.commands.files import with_flag_files
from reproducers.extract.commands.lit import commented_commands
from reproducers.extract.commands.options import Invocation
from reproducers.extract.commands.shell import Pipeline, read_pipelines, read_variables
from reproducers.extract.document import Document
from reproducers.extract.text import lines
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance
from reproducers.model import Command
from rules.toolchains import IREE, ToolRole, is_runner, role_of

_IN_PROSE = re.compile(r"`++(?P<code>[^`]++)`*+|[^`\n]++")
_PUNCTUATION = re.compile(r"[.,:;](?=\s|$)")
_COMMAND = re.compile(rf"(?:{lines.TOOLS})(?:\.exe)? +-")
_IN_LOG = re.compile(r"(?:Program arguments:|Invoked with:\s)([^\n]++)")
_REMARK = re.compile(r"(?:^|\s)(?:#|//|<-+) ([^\n]{1,200})")
_COMPILER_OPTION = re.compile(r"--?(?:iree-|mlir-|Xcompiler)")


@dataclass(frozen=True)
class Mention:
    """A chain of tools. The fields that place it are those of its last link."""

    chain: Pipeline
    index: int  # Of the piece.
    post: int
    stance: Stance = Stance.UNSAID
    output: int | None = None  # The piece that shows what it printed.
    is_logged: bool = False  # A failing tool quoted it.
    is_scripted: bool = False

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(invocation.command for invocation in self.chain)


def read_mentions(document: Document) -> list[Mention]:
    variables: dict[str, str] = {}
    mentions: list[Mention] = []
    for index, piece in enumerate(document.pieces):
        if piece.role in (Role.OUTPUT, Role.COMMAND) and "=" in piece.text:
            variables.update(read_variables(piece.text))
        for mention in _in_piece(document, index, variables):
            chain = tuple(with_flag_files(invocation, document) for invocation in mention.chain)
            mentions.append(linked(replace(mention, chain=chain), mentions))
            if len(mentions) == limits.COMMANDS:
                document.cut(f"Only the first {limits.COMMANDS} commands of the thread were read.")
                return mentions
    return mentions


def linked(mention: Mention, earlier: list[Mention]) -> Mention:
    """Puts in front of a command the one that wrote the file it reads."""
    chain = tuple(part for invocation in mention.chain for part in _split_run_mlir(invocation))
    source = chain[0].source
    writers = [other for other in earlier if source not in ("", "-") and other.chain[-1].target == source]
    if is_runner(chain[0].command):
        compilers = [other for other in earlier if ToolRole.COMPILER in map(role_of, other.commands)]
        # A workaround in another post writes a file of the same name.
        meant = [
            other for other in compilers if other.stance is not Stance.WORKS or other.post == mention.post
        ]
        writers = [other for other in writers if other in meant] or writers or meant or compilers
    before = [part for part in writers[-1].chain if not is_runner(part.command)] if writers else []
    # The words before a block of commands speak of all of them.
    is_same_block = writers and writers[-1].index == mention.index - 1 and mention.stance is Stance.UNSAID
    stance = writers[-1].stance if is_same_block else mention.stance
    return replace(mention, chain=(*before, *chain)[-limits.CHAIN :], stance=stance)


def _split_run_mlir(invocation: Invocation) -> Pipeline:
    if role_of(invocation.command) is not ToolRole.COMPILER_AND_RUNNER:
        return (invocation,)
    args = [re.sub(r"^--?Xruntime[,=]", "", arg) for arg in invocation.command.args]
    compiling = [re.sub(r"^--?Xcompiler[,=]", "", arg) for arg in args if _COMPILER_OPTION.match(arg)]
    running = [arg for arg in args if not _COMPILER_OPTION.match(arg) and "split-input-file" not in arg]
    return (
        Invocation(Command(IREE.tool(ToolRole.COMPILER), tuple(compiling)), invocation.source),
        replace(invocation, command=Command(IREE.tool(ToolRole.RUNNER), tuple(running)), source=""),
    )


def _in_piece(document: Document, index: int, variables: Mapping[str, str]) -> Iterator[Mention]:
    piece = document.pieces[index]
    if piece.role is Role.IR or not lines.TOOL.search(piece.text):
        return
    if piece.role is Role.PROSE:
        yield from _in_prose(document, index, variables)
    elif piece.role is Role.OUTPUT:
        for line in _IN_LOG.findall(piece.text):
            for chain in read_pipelines(re.sub(r"(?<=\S)([<>;&|])", r"\\\1", line)):
                yield Mention(chain, index, piece.post, Stance.FAILS, index, is_logged=True)
        yield from (Mention(chain, index, piece.post) for chain in commented_commands(piece.text))
    else:
        stance = cues.stance(" ".join(_REMARK.findall(piece.text[: lines.HEAD_CHARS])))
        if stance is Stance.UNSAID:
            stance = cues.stance(_label(document, index), document.lead_out(index))
        output, is_scripted = _output(document, index), piece.role is Role.SCRIPT
        for chain in read_pipelines(piece.text, variables):
            yield Mention(chain, index, piece.post, stance, output, is_scripted=is_scripted)


def _label(document: Document, index: int) -> str:
    """The sentence before a command, or the comment line above it in the same block."""
    before = document.beside(index, -1)
    if before and before.role is Role.OUTPUT:
        last = before.text[-cues.CONTEXT_CHARS :].rpartition("\n")[2]
        return last if last.startswith("#") or last.endswith(":") else ""
    return document.lead_in(index)


def _in_prose(document: Document, index: int, variables: Mapping[str, str]) -> Iterator[Mention]:
    piece = document.pieces[index]
    spans = [(span, tool) for span in _IN_PROSE.finditer(piece.text) if (tool := lines.TOOL.search(span[0]))]
    for span, tool in spans[: limits.COMMANDS]:
        code = span["code"]
        start = span.start() + (0 if code else tool.start())
        text = code or _PUNCTUATION.sub(" . ", piece.text[start : span.end()])
        before = cues.sentence_start(piece.text, start)
        if not before.strip():  # It has a line of its own, perhaps under a label.
            label = piece.text[max(start - cues.CONTEXT_CHARS, 0) : start].rstrip()
            before = cues.lead_in(label) if label.endswith(":") else ""
        stance = cues.stance(before, cues.sentence_rest(piece.text, span.end() if code else start))
        output = _output(document, index) if span is spans[-1][0] else None
        for chain in read_pipelines(text, variables, in_prose=not code):
            yield Mention(chain, index, piece.post, stance, output)


def _output(document: Document, index: int) -> int | None:
    """The output that follows, with at most one stretch of prose between."""
    piece = document.beside(index, 1)
    step = 2 if piece and piece.role is Role.PROSE and not _COMMAND.search(piece.text) else 1
    piece = document.beside(index, step)
    return index + step if piece and piece.role is Role.OUTPUT else None
