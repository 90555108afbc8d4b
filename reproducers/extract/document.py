"""A thread as one sequence of pieces, with its links followed and its scripts and patches opened."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import PurePath

from reproducers.extract import limits
from reproducers.extract.commands.options import FILE_OPTIONS, bare_name
from reproducers.extract.remote.links import Attachments, Fetcher, find_links
from reproducers.extract.text.blocks import Block, clean
from reproducers.extract.text.patches import added_tests
from reproducers.extract.text.pieces import Piece, Role, read_block, read_post
from reproducers.extract.text.programs import Shape
from reproducers.extract.words import cues
from reproducers.model import BrokenLink, InputError, Thread
lazy from reproducers.extract.scripts.reading import read_script

_OPTION_FILE = re.compile(rf"-(?:{FILE_OPTIONS.pattern})=[\"']?([^\s@\"'`]+)")
# Bots that quote the opening post, and our own comment.
_ECHO = re.compile(r"\s*+(?:@llvm/(?:issue|pr)-subscribers|<!-- mlir-triage)")
_CARRIES_ON = re.compile(r"[a-z,(]|(?:This|That|It|The above)\b(?! one)")


@dataclass(frozen=True)
class Document:
    thread: Thread
    pieces: tuple[Piece, ...]
    files: Mapping[str, bytes] = field(
        default_factory=dict
    )  # What is behind its links or beside it, by bare name.
    broken_links: tuple[BrokenLink, ...] = ()
    cuts: list[str] = field(default_factory=list)  # The limits that kept part of it from being read.

    def cut(self, sentence: str) -> None:
        if sentence not in self.cuts:
            self.cuts.append(sentence)

    @staticmethod
    def post_name(post: int) -> str:
        return f"comment {post}" if post else "the opening post"

    def file(self, name: str) -> bytes | None:
        """A file that the thread brings, or IR that it shows under that name."""
        shown = (
            piece.text for at, piece in enumerate(self.pieces) if piece.shape and self._is_named(at, name)
        )
        return self.files.get(name) or next((text.encode() for text in shown), None)

    def is_option_file(self, index: int) -> bool:
        """Whether IR is a library that some option names, such as a tuning spec, and so no program."""
        return any(self._is_named(index, name) for name in self._option_files)

    @cached_property
    def _option_files(self) -> set[str]:
        texts = (piece.text for piece in self.pieces if piece.role in (Role.COMMAND, Role.PROSE))
        return {bare_name(path) for text in texts if "=" in text for path in _OPTION_FILE.findall(text)}

    def _is_named(self, index: int, name: str) -> bool:
        piece = self.pieces[index]
        labels = piece.origin or f"{self.lead_in(index)} {piece.text[:200].lstrip().partition(chr(10))[0]}"
        return name in re.findall(r"(?<![=/\w.-])[\w.-]*\w", labels)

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


def read_thread(thread: Thread, fetch: Fetcher | None) -> Document:
    if len(thread.patch) + sum(len(post.body) for post in thread.posts) > limits.THREAD_BYTES:
        raise InputError(f"the thread is larger than {limits.THREAD_BYTES // limits.MB} MB")
    attachments, cuts = Attachments(fetch), list[str]()
    pieces = tuple(islice(_opened(_pieces(thread, attachments), cuts), limits.PIECES + 1))
    if len(pieces) > limits.PIECES:
        raise InputError(f"the thread has more than {limits.PIECES} stretches of text, code and logs")
    return Document(thread, pieces, attachments.files, tuple(attachments.broken), cuts)


def _pieces(thread: Thread, attachments: Attachments) -> Iterator[Piece]:
    for number, post in enumerate(thread.posts):
        links: list[str] = []
        if thread.path.lower().endswith(".mlir"):
            yield Piece(Role.IR, clean(post.body), shape=Shape.PROGRAM, origin="the file")
        elif not (number and _ECHO.match(post.body)):
            for piece in read_post(post.body, number):
                yield piece
                links += find_links(piece.text) if piece.role is not Role.IR else []
        texts = [text for url in links for text in attachments.behind(url)]
        for name, text in [*texts, *(attachments.beside(thread.path, post.body) if thread.path else ())]:
            yield from _read_document(name, text, number)
    if thread.patch:
        yield Piece(Role.DIFF, clean(thread.patch))


def _read_document(name: str, text: str, post: int) -> Iterator[Piece]:
    if name.lower().endswith(".md"):
        yield from (
            replace(piece, origin=name * (piece.role is Role.SCRIPT)) for piece in read_post(text, post)
        )
    else:
        yield from read_block(Block(text, is_code=True, language=name.rpartition(".")[2]), post, name)


def _opened(pieces: Iterable[Piece], cuts: list[str]) -> Iterator[Piece]:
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
    if scripts > limits.SCRIPTS:
        cuts.append(f"Only the first {limits.SCRIPTS} of the thread's {scripts} scripts were read.")


def _script_pieces(script: Piece) -> Iterator[Piece]:
    findings = read_script(script.text)
    for program in findings.programs:
        yield from read_block(Block(textwrap.dedent(program), is_code=True), script.post, script.origin)
    for value in findings.expected:
        yield replace(script, role=Role.EXPECTED, text=value)
    for line in findings.shell:
        yield replace(script, text=line)
