"""A thread as one sequence of pieces, with its links followed and its scripts and patches opened."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import PurePath

from reproducers.extract import limits
from reproducers.extract.remote.links import Downloads, find_links
from reproducers.extract.text.blocks import Block, clean
from reproducers.extract.text.patches import added_tests
from reproducers.extract.text.pieces import Piece, Role, read_block, read_post
from reproducers.extract.text.programs import Shape
from reproducers.extract.words import cues
from reproducers.model import BrokenLink, Fetcher, InputError, Thread

_CARRIES_ON = re.compile(r"[a-z,(]|(?:This|That|It|The above)\b(?! one)")


@dataclass(frozen=True)
class Reading:
    thread: Thread
    pieces: tuple[Piece, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)  # Inputs and bytecode behind links.
    broken_links: tuple[BrokenLink, ...] = ()

    @cached_property
    def title(self) -> str:
        """Empty where it is only the name of the file."""
        title = self.thread.title[: cues.CONTEXT_CHARS]
        return "" if title == PurePath(self.thread.path).name else title

    @cached_property
    def _by_post(self) -> dict[int, list[int]]:
        indices: dict[int, list[int]] = {}
        for index, piece in enumerate(self.pieces):
            indices.setdefault(piece.post, []).append(index)
        return indices

    def indices(self, post: int) -> list[int]:
        return self._by_post.get(post, [])

    def of(self, post: int, *roles: Role) -> list[Piece]:
        return [piece for index in self.indices(post) if (piece := self.pieces[index]).role in roles]

    def text(self, post: int, *roles: Role) -> str:
        texts = (piece.text[: limits.TEXT_CHARS] for piece in self.of(post, *roles)[: limits.COMMANDS])
        return "\n\n".join(texts)[: limits.TEXT_CHARS]

    def prose(self, post: int) -> str:
        return self.text(post, Role.PROSE)

    def beside(self, index: int, step: int) -> Piece | None:
        """The piece `step` places away, if it is in the same post."""
        other = index + step
        is_near = 0 <= other < len(self.pieces) and self.pieces[other].post == self.pieces[index].post
        return self.pieces[other] if is_near else None

    def lead_in(self, index: int) -> str:
        """The sentence that introduces a piece."""
        before = self.beside(index, -1)
        if not before or before.role not in (Role.PROSE, Role.COMMAND):
            return ""
        # Without fences, a command may begin a sentence.
        return cues.lead_in(before.text) if before.role is Role.PROSE or before.text.endswith(":\n") else ""

    def lead_out(self, index: int) -> str:
        """The words after a piece, if they carry on a sentence or refer back to it."""
        after = self.beside(index, 1)
        text = cues.sentence_rest(after.text[:1000].lstrip()) if after and after.role is Role.PROSE else ""
        is_lead_in = text.rstrip().endswith(":") and not re.match(r"\w+s\b|is\b", text)
        return text if _CARRIES_ON.match(text) and not is_lead_in else ""


def read_thread(thread: Thread, fetch: Fetcher | None) -> Reading:
    if len(thread.patch) + sum(len(post.body) for post in thread.posts) > limits.THREAD_BYTES:
        raise InputError(f"the thread is larger than {limits.THREAD_BYTES // limits.MB} MB")
    downloads = Downloads(fetch)
    pieces = tuple(islice(_opened(_pieces(thread, downloads)), limits.PIECES + 1))
    if len(pieces) > limits.PIECES:
        raise InputError(f"the thread has more than {limits.PIECES} stretches of text, code and logs")
    return Reading(thread, pieces, downloads.files, tuple(downloads.broken))


def _pieces(thread: Thread, downloads: Downloads) -> Iterator[Piece]:
    for number, post in enumerate(thread.posts):
        if thread.path.lower().endswith(".mlir"):
            yield Piece(Role.IR, clean(post.body), shape=Shape.PROGRAM, origin="the file")
            continue
        links: list[str] = []
        for piece in read_post(post.body, number):
            yield piece
            links += find_links(piece.text) if piece.role is not Role.IR else []
        for url in links:
            for name, text in downloads.texts(url):
                yield from _read_document(name, clean(text), number)
    if thread.patch:
        yield Piece(Role.DIFF, clean(thread.patch))


def _read_document(name: str, text: str, post: int) -> Iterator[Piece]:
    if name.lower().endswith(".md"):
        yield from (replace(piece, origin=name) for piece in read_post(text, post))
    else:
        yield from read_block(Block(text, is_code=True, language=name.rpartition(".")[2]), post, name)


def _opened(pieces: Iterable[Piece]) -> Iterator[Piece]:
    scripts = 0
    for piece in pieces:
        if piece.role is Role.DIFF:
            for path, test in added_tests(piece.text):
                origin = f"the test added to {path}"
                yield Piece(Role.IR, test, piece.post, Shape.PROGRAM, origin, is_test=True)
        elif piece.role is Role.SCRIPT:
            scripts += 1
            yield from _script_pieces(piece) if scripts <= limits.SCRIPTS else ()
        else:
            yield piece


def _script_pieces(script: Piece) -> Iterator[Piece]:
    from reproducers.extract.scripts.reading import read_script  # It needs NumPy, which is slow to import.

    findings = read_script(script.text)
    for program in findings.programs:
        yield from read_block(Block(textwrap.dedent(program), is_code=True), script.post, script.origin)
    for value in findings.expected:
        yield replace(script, role=Role.EXPECTED, text=value)
    for line in findings.shell:
        yield replace(script, text=line)
