"""The stretches of IR that could be the reproducer, most likely first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from reproducers.extract import cues, fragments, limits, lines
from reproducers.extract.cues import Stance
from reproducers.extract.links import BYTECODE
from reproducers.extract.pieces import Role
from reproducers.extract.programs import Shape, measure
from reproducers.extract.reading import Reading

_AS_INPUT = re.compile(
    r"repro|reduc(?:ed|tion of)|minim|small(?:er|est)|simpl(?:er|ified (?:to|case|version))|\binput\b|test ?case|enough"
    r"|down to|standalone|(?:fails?|crash\w*|happens|hangs) (?:\w+ ){0,3}(?:on|with|for) th|\boriginal\b|\bbefore\b",
    re.IGNORECASE,
)
_AS_OUTPUT = re.compile(
    r"\b(?:outputs?|results?|resulting|after|produces?|produced|generates?|generated|gives?|yields?|emits?|prints?|becomes?"
    r"|actual(?:ly)?|expect\w*|should|ought|instead|I get|we get|I got|comes? (?:out|back)|ends? up|into|propos\w+|would"
    r"|(?:lowered|lowers|converted|transformed|rewritten|folded|folds|canonicalize[sd]|simplified|simplifies|optimized)\b[^.]{0,40}\bto)\b",
    re.IGNORECASE,
)
_NAMED_OUTPUT = re.compile(
    r"\W*(?:\w+ )?(?:expected|actual|output|result|observed)(?: \w+)?\W*", re.IGNORECASE
)
_FILE_NAME = re.compile(r"[\w-][\w.-]{0,100}\.mlir\b")
_USED_ALIAS = re.compile(r"(?<![\w%])#[A-Za-z_]\w*+(?![.<\w]| *=(?!=))")
_QUOTED_OP = re.compile(r"(?:error|note): (?:see current operation: |[^\n]*+\n[ \t]*+)(%[^\n]{1,20000})")
_LARGE = 100_000


@dataclass(frozen=True)
class Source:
    ir: str
    index: int  # Of the piece.
    post: int
    origin: str
    score: int
    name: str = ""  # The file name that the thread gives it.
    bytecode: bytes = b""
    is_derived: bool = False
    is_test: bool = False
    notes: tuple[str, ...] = ()
    as_written: str = ""  # Loose ops that mlir-opt takes without a function around them.


def is_output(reading: Reading, index: int) -> bool:
    """Whether IR is shown as what a tool prints, or should print, for some earlier IR."""
    piece, lead = reading.pieces[index], reading.lead_in(index)
    if piece.origin:
        return False
    if _NAMED_OUTPUT.fullmatch(lead.rpartition("\n")[2]):
        return True
    earlier = reading.pieces[max(index - limits.PROGRAMS, 0) : index]
    if not any(other.role is Role.IR and other.shape is Shape.PROGRAM for other in earlier):
        return False
    words = cues.without_code(_FILE_NAME.sub(lambda name: name[0].removesuffix(".mlir"), lead))
    outputs, inputs = [*_AS_OUTPUT.finditer(words)], [*_AS_INPUT.finditer(words)]
    is_own_post = any(other.role is Role.IR and other.post == piece.post for other in earlier)
    if inputs and outputs:
        return (
            is_own_post
            and outputs[-1].start() > inputs[-1].start()
            and not words.lower().startswith(("repro", "reduc", "minim"))
        )
    return piece.follows_command or bool(outputs and (is_own_post or not _shows_failure(reading, index)))


def read_sources(reading: Reading) -> list[Source]:
    indices = (
        index
        for index, piece in enumerate(reading.pieces)
        if piece.role is Role.IR and piece.shape is not Shape.SKETCH
    )
    inputs = [index for index in islice(indices, limits.PROGRAMS) if not is_output(reading, index)]
    programs = [
        _source(reading, index, 10) for index in inputs if reading.pieces[index].shape is Shape.PROGRAM
    ]
    programs += [
        Source("", 0, 0, name, 9, name, bytecode=content)
        for name, content in reading.files.items()
        if content.startswith(BYTECODE)
    ]
    first = min((source.post for source in programs), default=len(reading.thread.posts))
    loose = [
        index
        for index in inputs
        if reading.pieces[index].shape is Shape.FRAGMENT and reading.pieces[index].post < first
    ]
    sources = programs + [wrapped for index in loose if (wrapped := _wrapped(_source(reading, index, 3)))]
    sources = sources or list(islice(_derived(reading), 2))
    unique = {
        (source.ir.strip() if len(source.ir) < _LARGE else source.ir, source.bytecode): source
        for source in reversed(sources)
    }
    return sorted(unique.values(), key=lambda source: (-source.score, source.index))


def _shows_failure(reading: Reading, index: int) -> bool:
    """A comment with its own IR that is said to fail, or is followed by a command, brings an input."""
    after = [reading.beside(index, step) for step in (1, 2)]
    has_command = any(piece and piece.role is Role.COMMAND for piece in after)
    return (
        has_command
        or cues.stance(reading.lead_in(index)) is Stance.FAILS
        and "result" not in reading.lead_in(index)
    )


def _source(reading: Reading, index: int, score: int) -> Source:
    piece, lead = reading.pieces[index], reading.lead_in(index)
    before = reading.beside(index, -1)
    is_dump = bool(
        before and before.role is Role.OUTPUT and " IR Dump " in before.text[-300:].rpartition("\n")[2]
    )
    is_dump = is_dump and not _AS_INPUT.search(reading.lead_in(index - 1))
    ir, is_complete = _with_aliases(piece.text, reading, index)
    score += 3 * (piece.post == 0) + 2 * bool(_AS_INPUT.search(lead)) - 2 * (len(ir) > _LARGE)
    score -= (
        6 * (cues.stance(lead, reading.lead_out(index)) is Stance.WORKS) + 8 * is_dump + 5 * (not is_complete)
    )
    names = _FILE_NAME.findall(f"{lead} {lines.head(piece.text, 0)[:200]} {piece.origin}")
    origin = piece.origin or (f"comment {piece.post}" if piece.post else "the opening post")
    return Source(
        ir, index, piece.post, origin, score, "".join(names[-1:]), is_derived=is_dump, is_test=piece.is_test
    )


def _with_aliases(ir: str, reading: Reading, index: int) -> tuple[str, bool]:
    """Adds the aliases that are defined elsewhere in the thread, and says whether all were found."""
    if len(ir) > limits.FRAGMENT_CHARS:
        return ir, True
    code = re.sub(r"//[^\n]*+", "", ir)
    missing = set(_USED_ALIAS.findall(code)) - {found[1] for found in lines.ALIAS.finditer(code)}
    if any(name.startswith("#loc") for name in missing):
        ir = re.sub(r" ?\bloc\(#loc\d*\)", "", ir)
    missing = {name for name in missing if not name.startswith("#loc")}
    for piece in reversed(reading.pieces[max(index - limits.PROGRAMS, 0) : index] if missing else ()):
        for found in re.finditer(
            r"^[ \t]*+(#\w++) = [^\n]*>$", piece.text[: limits.TEXT_CHARS], re.MULTILINE
        ):
            if found[1] in missing:
                missing.remove(found[1])
                ir = f"{found[0].strip()}\n{ir}"
    return ir, not missing


def _wrapped(source: Source) -> Source | None:
    ir = fragments.wrap(source.ir)
    as_written = source.ir if fragments.stands_alone(source.ir) else ""
    if not ir or set(_USED_ALIAS.findall(ir)) - {found[1] for found in lines.ALIAS.finditer(ir)}:
        return None
    return replace(source, ir=ir, as_written=as_written, notes=("The ops were wrapped into a function.",))


def _derived(reading: Reading) -> Iterator[Source]:
    """The ops that diagnostics point at."""
    logs = ((index, piece) for index, piece in enumerate(reading.pieces) if piece.role is Role.OUTPUT)
    quoted = ((index, piece, op) for index, piece in logs for op in _QUOTED_OP.findall(piece.text))
    for index, piece, op in islice(quoted, limits.PROGRAMS):
        is_whole = measure(op, 0).shape is Shape.FRAGMENT and not op.rstrip().endswith((",", "{"))
        origin = f"an op quoted in the log of {f'comment {piece.post}' if piece.post else 'the opening post'}"
        # Scalar ops come from the inside of a lowering, not from a program.
        if is_whole and re.search(r"tensor<|memref<|vector<", op):
            if source := _wrapped(Source(op, index, piece.post, origin, 1, is_derived=True)):
                yield replace(source, as_written="")
