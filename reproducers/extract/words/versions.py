"""The toolchain that a thread is about, and the version or commit that it was seen on."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from reproducers.extract.reading import Reading
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import Stance

_PIECES, _CHARS = 60, 20_000  # How far versions are looked for.
_IREE_TEXT = re.compile(
    r"\biree\b|\biree[-_]|\b(?:hal|flow|stream|util|stablehlo|mhlo|torch|check)\.[a-z]", re.IGNORECASE
)
_IREE = re.compile(
    r"(?<![\d.])(202\d[01]\d[0-3]\d\.\d{1,4}|(?:2\.9|3\.\d{1,2})(?:\.\d{1,2})?)(?:\.?(rc202\d{5}))?(?!\.?\d)"
)
_IREE_CONTEXT = cues.any_of(
    r"iree|wheel|release|version|nightly|pip\b|candidate|v$|(?:on|with|since|using|to) `?$"
)
_OTHER_SOFTWARE = re.compile(
    r"(?:python|cmake|torch|jax\w*|numpy|onnx\w*|tensorflow|cuda|rocm|mesa|driver|vulkan|gcc|clang|ubuntu"
    r"|kernel|macos|sdk)[\s:=`*v(]*(?:version)?[\s:=]*$",
    re.IGNORECASE,
)
_LLVM = re.compile(
    r"(?<![.\w])(?:(?:llvm|mlir)(?:org|-opt|-project)?[ -]?(?:version|release|tag)?|version|release/?|branch)"
    r"[\s:`*=v]{0,6}(?:is )?(1\d|2\d)(?:\.(\d)\.(\d)(?!git|\d)|\.\d\.\dgit|\.[\dx]\b(?:\.x)?)?(?![\w-]|\.\d)",
    re.IGNORECASE,
)
_LIBRARY = re.compile(r"(?:lib(?:LLVM|MLIR)\w*(?:-|\.so\.)|/llvm-|mlir-opt-)(1\d|2\d)\b")
_COMMIT = re.compile(r"(?<![\w#-])(?=[\da-f]{0,39}[a-f])(?=[\da-f]{0,39}\d)([\da-f]{7,40})(?![\w-])")
_COMMIT_CONTEXT = re.compile(
    r"(?:commit|version|revision|sha|hash|head|main|trunk|information|\bat|@)(?: is| id)?\W{0,12}$",
    re.IGNORECASE,
)
_REPAIRED = re.compile(
    r"fix|resolved|land|last good|gone|until|before|introduc|bisect|caused|culprit", re.IGNORECASE
)


def guess_toolchain(reading: Reading) -> str:
    """For a thread whose commands do not tell."""
    repo = reading.thread.repo.lower()
    if "iree" in repo or "llvm" in repo:
        return "iree" if "iree" in repo else "mlir"
    texts = (f"{piece.origin} {piece.text[:_CHARS]}" for piece in reading.pieces[:_PIECES])
    return "iree" if any(map(_IREE_TEXT.search, (reading.title, *texts))) else "mlir"


def read_version(reading: Reading, toolchain: str, posts: Iterable[int]) -> str:
    texts = list(_texts(reading, posts))
    find = _iree_versions if toolchain == "iree" else _llvm_versions
    version = next((version for text in texts for version in find(text)), "")
    if version or toolchain == "iree":
        return version
    logs = (_LIBRARY.search(piece.text) for piece in reading.pieces[:_PIECES] if piece.role is not Role.IR)
    return next((library[1] for library in logs if library), "")


def read_commit(reading: Reading, posts: Iterable[int]) -> str:
    for text in _texts(reading, posts):
        for found in islice(_COMMIT.finditer(text), _PIECES):
            before = text[max(found.start() - 60, 0) : found.start()]
            if _COMMIT_CONTEXT.search(before) and _was_seen_on(found):
                return found[1]
    return ""


def _texts(reading: Reading, posts: Iterable[int]) -> Iterator[str]:
    """Where to look, best first: the template's own section, then the prose, then short output."""
    for post in posts:
        pieces = reading.of(post, Role.PROSE, Role.OUTPUT)[:_PIECES]
        texts = (piece.text for piece in pieces if piece.role is Role.PROSE or piece.text.count("\n") < 8)
        short = "\n\n".join(text[:_CHARS] for text in texts)
        if section := re.search(r"(?i)version information\W*+([^#]{1,1000})", short):
            yield "\n\n".join(f"version {line}" for line in section[1].splitlines() if line.strip())
        yield short
        yield reading.title


def _iree_versions(text: str) -> Iterator[str]:
    for found in islice(_IREE.finditer(text), _PIECES):
        before = text[max(found.start() - 40, 0) : found.start()]
        after = text[found.end() : found.end() + 20]
        is_dated = len(found[1]) > 8
        is_named = _IREE_CONTEXT.search(before) or re.match(r"`? (?:wheel|release)", after)
        is_whole = found[1].count(".") == 2 or re.search(r"(?i)(?:iree\S*|version|\bv) ?$", before)
        is_iree = is_dated or (is_named and is_whole and not _OTHER_SOFTWARE.search(before))
        if is_iree and _was_seen_on(found):
            yield found[1] + (found[2] or "")


def _llvm_versions(text: str) -> Iterator[str]:
    for found in islice(_LLVM.finditer(text), _PIECES):
        before = text[max(found.start() - 20, 0) : found.start()]
        if not _OTHER_SOFTWARE.search(before) and _was_seen_on(found):
            yield ".".join(filter(None, found.groups()))


def _was_seen_on(found: re.Match[str]) -> bool:
    """Not where the clause says that this version works, or holds the cause or the fix."""
    before, after = cues.clause_around(found)
    return not _REPAIRED.search(before) and cues.stance(before, after) is not Stance.WORKS
