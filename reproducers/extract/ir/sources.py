"""The stretches of IR that could be the reproducer, most likely first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from reproducers.extract import limits
from reproducers.extract.document import Document
from reproducers.extract.ir import fragments
from reproducers.extract.ir.outputs import AS_INPUT, dump_header, is_output
from reproducers.extract.text import lines
from reproducers.extract.text.pieces import Role
from reproducers.extract.text.programs import Shape, measure, without_strings
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance
from rules.tokens import BYTECODE

_FILE_NAME = re.compile(r"[\w-][\w.-]{0,100}\.mlir\b")
_USED_ALIAS = re.compile(r"(?<![\w%])#[A-Za-z_]\w*+(?![.<])")
_ALIAS_LINE = re.compile(r"^[ \t]*+((#\w++) = [^\n]*>)$", re.MULTILINE)
_QUOTED_OP = re.compile(
    r"(?:error|note): (?:see current operation: "
    r"|(?!see current)[^\n]{0,20000}+\n"
    r"(?:(?![^\n]{0,300}note: )[^\s%][^\n]{0,20000}+\n){0,4}"  # A message may be wrapped.
    r"[ \t]*+)(%[^\n]{1,20000})"
)
_LARGE = 100_000  # Above this it is a model, and a reduced case is the better start.

_PROGRAM, _FRAGMENT, _DERIVED = 10, 3, 1  # Scores to start from.


@dataclass(frozen=True)
class Source:
    ir: str
    index: int  # Of the piece.
    post: int
    origin: str
    score: int
    name: str = ""  # The file name that the thread gives it.
    bytecode: bytes = b""
    model: bytes = b""
    is_offered: bool = False  # The words before it call it a reproducer.
    is_derived: bool = False
    is_test: bool = False
    is_wrapped: bool = False
    as_written: str = ""  # Loose ops that mlir-opt takes without a function around them.
    next_pass: str = ""  # For IR that was dumped before a pass.


def read_sources(document: Document) -> list[Source]:
    """Fragments count only before the first whole program, and ops in logs only when all else fails."""
    pieces = document.pieces
    usable = (index for index, piece in enumerate(pieces) if piece.shape in (Shape.PROGRAM, Shape.FRAGMENT))
    inputs = [index for index in islice(usable, limits.PROGRAMS) if not is_output(document, index)]
    inputs = [index for index in inputs if not document.is_option_file(index)]
    if next(usable, None) is not None:
        document.cut(f"Only the first {limits.PROGRAMS} stretches of IR in the thread were read.")
    if any(
        pieces[at].shape is Shape.FRAGMENT and len(pieces[at].text) > limits.FRAGMENT_CHARS for at in inputs
    ):
        document.cut(
            f"Loose ops are wrapped into a function only up to {limits.FRAGMENT_CHARS // limits.MB} MB."
        )
    sources = [_source(document, index, _PROGRAM) for index in inputs if pieces[index].shape is Shape.PROGRAM]
    sources += [
        Source("", 0, 0, name, _PROGRAM, name, bytecode=content)
        for name, content in document.files.items()
        if content.startswith(BYTECODE)
    ]
    sources += [
        Source("", 0, 0, name, _PROGRAM, name.rpartition(".")[0] + ".mlir", model=content)
        for name, content in document.files.items()
        if name.lower().endswith(".onnx")
    ]
    first = min((source.post for source in sources if not source.is_derived), default=len(pieces) + 1)
    loose = (
        index for index in inputs if pieces[index].shape is Shape.FRAGMENT and pieces[index].post < first
    )
    sources += filter(None, (_wrapped(_source(document, index, _FRAGMENT)) for index in loose))
    unique: dict[tuple[str, bytes], Source] = {}
    for source in sources or islice(_derived(document), 2):
        text = " ".join(source.ir.split()) if len(source.ir) < _LARGE else source.ir
        unique.setdefault((text, source.bytecode or source.model), source)
    # Of several dumps, the last is the one that the failing pass was given.
    return sorted(unique.values(), key=lambda s: (-s.score, -s.index if s.next_pass else s.index))


def _source(document: Document, index: int, score: int) -> Source:
    piece, lead = document.pieces[index], document.lead_in(index)
    when, dumped_pass = dump_header(document, index)
    is_dump = bool(when) and not AS_INPUT.search(document.lead_in(index - 1))
    ir, lacks_aliases = _with_aliases(piece.text, document, index)
    works = cues.stance(lead, document.lead_out(index)) is Stance.WORKS
    score += 3 * (piece.post == 0) + 2 * bool(AS_INPUT.search(lead))
    score -= 2 * (len(ir) > _LARGE) + 5 * lacks_aliases + 6 * works + 8 * is_dump
    names = _FILE_NAME.findall(f"{lead} {lines.head(piece.text, 0)[:200]} {piece.origin}")
    name = names[-1] if names else ""
    score += bool(name) and name in document.text(piece.post, Role.COMMAND)
    score -= 3 * (cues.stance_of_name(name) is Stance.WORKS)
    return Source(
        ir,
        index,
        piece.post,
        piece.origin or document.post_name(piece.post),
        score,
        name=name,
        is_offered=bool(AS_INPUT.search(lead)) and not works,
        is_derived=is_dump,
        is_test=piece.is_test,
        next_pass=dumped_pass if is_dump and when == "Before" else "",
    )


def _undefined_aliases(ir: str) -> set[str]:
    code = without_strings(ir)
    return set(_USED_ALIAS.findall(code)) - set(lines.ALIAS.findall(code))


def _with_aliases(ir: str, document: Document, index: int) -> tuple[str, bool]:
    """Adds the aliases that are defined earlier in the thread, and says whether any is still missing."""
    undefined = _undefined_aliases(ir) if len(ir) <= limits.FRAGMENT_CHARS else set()
    missing = {name for name in undefined if not name.startswith("#loc")}
    if missing != undefined:
        ir = re.sub(r" ?\bloc\(#loc\d*\)", "", ir)
    found = {}
    for piece in document.pieces[max(index - limits.PROGRAMS, 0) : index] if missing else ():
        defined = _ALIAS_LINE.findall(piece.text, 0, limits.TEXT_CHARS)
        found.update({name: f"{line}\n" for line, name in defined if name in missing})
    return "".join(found.values()) + ir, len(found) < len(missing)


def _wrapped(source: Source) -> Source | None:
    ir = fragments.wrap(source.ir)
    if not ir or _undefined_aliases(ir):
        return None
    as_written = source.ir if fragments.stands_alone(source.ir) and not source.is_derived else ""
    return replace(source, ir=ir, is_wrapped=True, as_written=as_written)


def _derived(document: Document) -> Iterator[Source]:
    """The ops that diagnostics point at. Scalar ones come from inside a lowering, not from a program."""
    quoted = (
        (index, piece.post, op)
        for index, piece in enumerate(document.pieces)
        if piece.role is Role.OUTPUT and "error: " in piece.text
        for op in _QUOTED_OP.findall(piece.text)
    )
    for index, post, op in islice(quoted, limits.PROGRAMS):
        is_whole = measure(op, 0).shape is Shape.FRAGMENT and not op.rstrip().endswith(",")
        origin = f"an op quoted in the log of {document.post_name(post)}"
        source = Source(op, index, post, origin, _DERIVED, is_derived=True)
        if is_whole and re.search(r"tensor<|memref<|vector<", op) and (wrapped := _wrapped(source)):
            yield wrapped
