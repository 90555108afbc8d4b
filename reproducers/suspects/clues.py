"""What a report gives to look for in commits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from reproducers.model import Command, Signature, Stage, Thread
from reproducers.suspects.words import WORD, spaced, vocabulary, words_of
from rules.signatures.program import characteristic_ops, route, unusual_types

MAX_TEXT = 200_000  # Of a thread. Names that matter come early.
MAX_OPS = 12
MAX_NAMES = 20
PHRASE_WORDS = 4  # Source code breaks a long message over lines, so it is looked for in pieces.

_PASS_AFFIX = r"^iree-(?:codegen-|stream-|flow-|hal-|dispatch-creation-|global-opt-|util-)?|Pass$"
_HOOKS = ("matchAndRewrite", "match", "rewrite", "fold", "verify", "build", "get", "create")


@dataclass(frozen=True)
class Clue:
    """Something that a commit may hold in any spelling: `MatmulTransposeBOp` holds matmul_transpose_b."""

    words: tuple[str, ...]
    weight: float
    what: str  # As the evidence names it.
    is_plain: bool = False  # Only a word of the title or the error.


@dataclass(frozen=True)
class Clues:
    terms: tuple[Clue, ...]
    backends: tuple[str, ...]
    stage: Stage | None
    issue: str  # A pattern for references to the issue, or empty.
    mentioned: frozenset[str]  # Numbers of the pull requests that the thread refers to.
    reported_at: datetime | None


def gather(
    repo: str, thread: Thread, signature: Signature | None, ir: str, commands: Sequence[Command]
) -> Clues:
    """`repo` is the one whose commits are ranked."""
    text = "\n".join(post.body for post in thread.posts)[:MAX_TEXT]
    where = route(commands)
    terms: dict[tuple[str, ...], Clue] = {}
    found = [*_from_program(ir, where), *_from_thread(thread.title, text)]
    found += _from_failure(signature) if signature else ()
    for clue in (*found, *(related for direct in found for related in _related(direct))):
        if clue.words and (clue.words not in terms or clue.weight > terms[clue.words].weight):
            terms[clue.words] = clue
    is_local = thread.repo.lower() == repo.lower()
    prefixes = [
        f"{re.escape(thread.repo)}(?:#|/issues/)",
        *([r"(?<![\w/])#", "/iree/issues/"] if is_local else []),
    ]
    return Clues(
        terms=tuple(terms.values()),
        backends=tuple(name for name in where if name in vocabulary().backends),
        stage=signature.stage if signature else None,
        issue=rf"(?:{'|'.join(prefixes)}){thread.number}\b" if thread.repo and thread.number else "",
        mentioned=frozenset(re.findall(r"(?:/pull/|#)(\d{4,7})\b", text) if is_local else ()),
        reported_at=thread.posts[0].created_at if thread.posts else None,
    )


def phrases(message: str) -> list[str]:
    """Pieces of a message that stand as they are in the source that emits it."""
    literal = re.sub(r"^[A-Z_]+; |'[^']*'(?: op )?|\S*[\d<#%]\S*", "|", message.split("; while ")[0])
    runs = [run.split() for run in re.split(r"[|;:(),]", literal)]
    return [
        " ".join(run[start : start + PHRASE_WORDS])
        for run in runs
        if len(run) >= PHRASE_WORDS - 1
        for start in range(max(1, len(run) - PHRASE_WORDS + 1))
    ][:MAX_NAMES]


def _clue(name: str, weight: float, what: str) -> Clue:
    return Clue(words_of(name), weight, what)


def _plain_words(text: str, weight: float) -> Iterator[Clue]:
    """Single words, and pairs of neighbours, which say more."""
    stop = set(words_of(vocabulary().stop_words))
    words = [
        word if stop.isdisjoint(words_of(word)) and len(word) > 1 and not word.isdigit() else ""
        for word in re.findall(WORD, text[:300])
    ]
    yield from (Clue(words_of(word), weight, word.lower(), True) for word in words if word)
    pairs = (pair for pair in pairwise(words) if all(pair))
    yield from (Clue(words_of(" ".join(pair)), weight / 2, pair[0].lower(), True) for pair in pairs)


def _related(clue: Clue) -> Iterator[Clue]:
    for row in vocabulary().related:
        if any(spaced(words_of(name)) in spaced(clue.words) for name in row):
            for name in row:
                yield Clue(words_of(name), clue.weight / 2, name, True)


def _op_clues(op: str, weight: float) -> Iterator[Clue]:
    name = re.sub(r"^(?:torch\.(?:aten\.)?|\w+\.)", "", op)
    yield _clue(name, weight, f"the op {op}")
    yield _clue(op, weight / 2, f"the op {op}")


def _dialect_clue(op: str) -> Clue:
    dialect = op.partition(".")[0]
    return _clue(dialect.removeprefix("iree_"), 0.4, f"the {dialect} dialect")


def _from_failure(signature: Signature) -> Iterator[Clue]:
    if name := re.sub(_PASS_AFFIX, "", signature.failing_pass):
        yield _clue(name, 1.6, f"the failing pass {signature.failing_pass}")
        yield from _plain_words(name, 0.5)
    for depth, frame in enumerate(signature.frames):
        owner, _, function = frame.rpartition("::")
        name = owner if function in _HOOKS else function
        yield _clue(name, 2 / (1 + depth / 2), f"{frame} from the stack trace")
        yield from _plain_words(name, 0.4 / (1 + depth))
    for op in re.findall(r"(?:['`]|op )([a-z_]+\.[\w.]+)", signature.message):
        yield from _op_clues(op, 1)
        yield _dialect_clue(op)
    if symbol := re.search(r"undefined symbol: _*(\w+)", signature.title):
        yield _clue(symbol[1], 2, f"the symbol {symbol[1]}")
        yield _clue(symbol[1].removesuffix("f"), 1, f"the symbol {symbol[1]}")
    for name in vocabulary().causes.get(signature.category, ()):
        yield _clue(name, 0.4, f'"{name}", a common cause of this error,')
    pieces = phrases(signature.message)
    yield from (_clue(phrase, 1.5 / len(pieces), "the text of the error") for phrase in pieces)
    yield from _plain_words(signature.message, 0.25)


def _from_program(ir: str, where: Sequence[str]) -> Iterator[Clue]:
    ops = characteristic_ops(ir)[:MAX_OPS]
    for op in ops:
        yield from _op_clues(op, len(ops) ** -0.5)
    yield from (_dialect_clue(op) for op in ops if op.partition(".")[0] in vocabulary().frontends)
    yield from (_clue(name, 0.6, f"the type {name}") for name in unusual_types(ir))
    backends = vocabulary().backends
    for name in where:
        if name in backends:
            yield from (_clue(word, 0.3, f"the {name} backend") for word in backends[name])
        else:
            yield _clue(re.sub(_PASS_AFFIX, "", name), 1.5 / len(where), f"the pass {name}")
            yield from _plain_words(re.sub(_PASS_AFFIX, "", name), 0.5 / len(where))


def _from_thread(title: str, text: str) -> Iterator[Clue]:
    yield from _plain_words(title, 0.7)
    prose = re.sub(r"(?m)^[ \t]*#?\d+ .*", "", text)  # Stack frames count through the signature.
    names = re.findall(r"\b(?:[A-Z]?[a-z]+|[A-Z]{2,})(?:[A-Z][a-z]+){2,}\b", prose)
    yield from (
        _clue(name.removesuffix("Pass"), 0.5, f"{name} from the thread")
        for name in list(dict.fromkeys(names))[:MAX_NAMES]
    )
    for file in list(dict.fromkeys(re.findall(r"\b\w{1,80}\.(?:cpp|cc|c)\b", text)))[:MAX_NAMES]:
        yield _clue(file, 1, f"{file} from the thread")
