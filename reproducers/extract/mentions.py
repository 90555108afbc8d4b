"""Every command that a thread shows, joined into chains, with what is said about each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from reproducers.extract import cues, limits, lines
from reproducers.extract.cues import Stance
from reproducers.extract.options import RUNNERS, Invocation
from reproducers.extract.pieces import Piece, Role
from reproducers.extract.reading import Reading
from reproducers.extract.shell import Pipeline, read_pipelines, read_variables
from reproducers.model import Command

_IN_PROSE = re.compile(r"(`++)([^`]++)`*+|^([^`\n]++)|(?<=`)([^`\n]++)", re.MULTILINE)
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
    outputs: tuple[int, ...] = ()  # The pieces that show what it printed.
    is_logged: bool = False  # A failing tool quoted it.
    is_scripted: bool = False

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(invocation.command for invocation in self.chain)


def read_mentions(reading: Reading) -> list[Mention]:
    code = (piece.text for piece in reading.pieces if piece.role in (Role.OUTPUT, Role.COMMAND))
    variables = {
        name: value for text in islice(code, limits.COMMANDS) for name, value in read_variables(text).items()
    }
    found = (
        mention for index in range(len(reading.pieces)) for mention in _in_piece(reading, index, variables)
    )
    mentions: list[Mention] = []
    for mention in islice(found, limits.COMMANDS):
        mentions.append(linked(mention, mentions))
    return mentions


def linked(mention: Mention, earlier: list[Mention]) -> Mention:
    """Puts in front of a command the one that wrote the file it reads."""
    chain = tuple(part for invocation in mention.chain for part in _split_run_mlir(invocation))
    first = chain[0]
    writers = [
        other for other in earlier if first.source not in ("", "-") and other.chain[-1].target == first.source
    ]
    if first.command.tool in RUNNERS and not writers:
        compilers = [
            other for other in earlier if any(command.tool == "iree-compile" for command in other.commands)
        ]
        typed = [
            other for other in compilers if other.stance is not Stance.WORKS or other.post == mention.post
        ]
        writers = typed or compilers
    if not writers:
        return replace(mention, chain=chain)
    writer = writers[-1]
    before = tuple(invocation for invocation in writer.chain if invocation.command.tool not in RUNNERS)
    return replace(mention, chain=(*before, *chain)[-limits.CHAIN :])


def _split_run_mlir(invocation: Invocation) -> Pipeline:
    if invocation.command.tool != "iree-run-mlir":
        return (invocation,)
    args = [re.sub(r"^--?Xruntime[,=]", "", arg) for arg in invocation.command.args]
    compiling = [re.sub(r"^--?Xcompiler[,=]", "", arg) for arg in args if _COMPILER_OPTION.match(arg)]
    running = [arg for arg in args if not _COMPILER_OPTION.match(arg) and "split-input-file" not in arg]
    return (
        Invocation(Command("iree-compile", tuple(compiling)), invocation.source),
        Invocation(Command("iree-run-module", tuple(running))),
    )


def _in_piece(reading: Reading, index: int, variables: Mapping[str, str]) -> Iterator[Mention]:
    piece = reading.pieces[index]
    if piece.role is Role.IR or not lines.TOOL.search(piece.text):
        return
    if piece.role is Role.PROSE:
        yield from _in_prose(reading, index, variables)
    elif piece.role is Role.OUTPUT:
        for line in _IN_LOG.findall(piece.text):
            for chain in read_pipelines(re.sub(r"(?<=\S)([<>;&|])", r"\\\1", line)):
                yield Mention(chain, index, piece.post, Stance.FAILS, (index,), is_logged=True)
    else:
        stance = cues.stance(" ".join(_REMARK.findall(piece.text[: lines.HEAD_CHARS])))
        if stance is Stance.UNSAID:
            stance = cues.stance(_label(reading, index), reading.lead_out(index))
        text = re.sub(r"(?m)^[ \t]*+//[^\n]*+", "", piece.text)
        for chain in read_pipelines(text, variables):
            is_scripted = piece.role is Role.SCRIPT
            yield Mention(chain, index, piece.post, stance, _outputs(reading, index), is_scripted=is_scripted)


def _label(reading: Reading, index: int) -> str:
    """The sentence before a command, or the comment line above it in the same block."""
    before = reading.beside(index, -1)
    if before and before.role is Role.OUTPUT:
        last = before.text[-cues.CONTEXT_CHARS :].rpartition("\n")[2]
        return last if last.startswith("#") or last.endswith(":") else ""
    return reading.lead_in(index)


def _in_prose(reading: Reading, index: int, variables: Mapping[str, str]) -> Iterator[Mention]:
    piece = reading.pieces[index]
    spans = [span for span in _IN_PROSE.finditer(piece.text) if lines.TOOL.search(span[0])]
    for span in spans[: limits.COMMANDS]:
        tool = lines.TOOL.search(span[0])
        start = span.start() if span[1] or not tool else span.start() + tool.start()
        text = span[2] or re.sub(r"[.,:;)]+(?=\s|$)", " . ", piece.text[start : span.end()])
        before = piece.text[max(start - cues.CONTEXT_CHARS, 0) : start]
        after = piece.text[span.end() if span[1] else start :][: cues.CONTEXT_CHARS]
        stance = cues.stance(
            cues.sentence_start(before) or cues.lead_in(before) * before.rstrip().endswith(":"),
            cues.sentence_rest(after),
        )
        for chain in read_pipelines(text, variables, in_prose=not span[1]):
            yield Mention(
                chain, index, piece.post, stance, _outputs(reading, index) if span is spans[-1] else ()
            )


def _outputs(reading: Reading, index: int) -> tuple[int, ...]:
    """The output that follows, with at most one stretch of prose between."""
    for step in (1, 2):
        piece = reading.beside(index, step)
        if piece and piece.role is Role.OUTPUT:
            return (index + step,)
        if not piece or not _is_plain_prose(piece):
            break
    return ()


def _is_plain_prose(piece: Piece) -> bool:
    return piece.role is Role.PROSE and not re.search(rf"(?:{lines.TOOLS})\S* +-", piece.text)
