"""The toolchain that a thread is about, and the builds on which its authors saw the bug."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from reproducers.extract.document import Document
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues
from reproducers.extract.words.cues import NEGATION, Stance
from reproducers.model import Sighting
from rules.toolchains import IREE, MLIR, TOOLCHAINS

_PIECES, _CHARS = 60, 20_000  # How far versions are looked for.
_ANSWERS = 3  # Replies in which a reporter may still say which build they meant.
_IREE_TEXT = re.compile(
    r"\biree\b|\biree[-_]|\b(?:hal|flow|stream|util|stablehlo|mhlo|torch|check)\.[a-z]|\.onnx\b",
    re.IGNORECASE,
)
_IREE = re.compile(
    r"(?<![\d.])(202\d[01]\d[0-3]\d\.\d{1,4}|(?:2\.9|3\.\d{1,2})(?:\.\d{1,2})?)"
    r"(?:\.?(rc202\d{5})|(\.dev\d*)(?:\+\w+)?)?(?!\.?\d)"
)
_IREE_CONTEXT = cues.any_of(
    r"iree|wheel|release|version|nightly|pip\b|candidate|v$|(?:on|with|since|using|to|of) `?$"
)
_OTHER_SOFTWARE = re.compile(
    r"(?:python|cmake|torch|jax\w*|numpy|onnx\w*|tensorflow|cuda|rocm|mesa|driver|vulkan|gcc|clang|ubuntu"
    r"|kernel|macos|sdk|xcode|debian|studio)[\s:=`*v(]*(?:version)?[\s:=]*$",
    re.IGNORECASE,
)
_LLVM = re.compile(
    r"(?<![.\w])(?:(?:llvm|mlir)(?:org|-opt|-project)?[ -]?(?:version|release|tag)?|version|release/?|branch)"
    r"[\s:`*=v]{0,6}(?:is )?(?P<major>1\d|2\d)(?:\.[\dx]\b(?:\.x)?)?(?![\w-]|\.\d)"
    r"|(?<![\d.])(?P<whole>(?:1\d|2\d)\.[01]\.\d(?:git)?)(?:-?rc\d)?(?!\w|\.\d)",
    re.IGNORECASE,
)
_IN_PATH = re.compile(
    r"lib(?:LLVM|MLIR)\w*(?:-|\.so\.)((?:1\d|2\d)(?:\.0git)?)|(?:/llvm(?:org|-project)?-|mlir-opt-)(1\d|2\d)\b",
    re.IGNORECASE,
)
_COMMIT = re.compile(r"(?<![\w#-])(?=[\da-f]{0,39}[a-f])(?=[\da-f]{0,39}\d)([\da-f]{7,40})(?![\w-])")
_COMMIT_CONTEXT = re.compile(
    r"(?:commit|version|revision|sha|hash|head|main|trunk|information|\bat|@|dev\d)(?: is| id)?\W{0,12}$",
    re.IGNORECASE,
)
_MAIN = re.compile(
    r"(?:\b(?:on|at|with|from|against|using|in|of|today's|latest|current|recent"
    r"|upstream|version|branch)[: ]+`?)"
    r"(?:main|master|head)\b(?!\(|`? (?:func|loop|body|entry|block|thread|prog|module|graph|of)|\.\w)"
    r"|\b(?:trunk|(?-i:To[TM]|TOT)|(?:top|tip)[- ]of[- ](?:the[- ])?(?:tree|main|master))\b",
    re.IGNORECASE,
)
_EXPLORER = re.compile(r"godbolt\.org/|<source>:\d+:\d+: ")  # Its MLIR is trunk unless another is chosen.
_NOT_SEEN = re.compile(
    r"fix|resolved|land|last good|gone|until|before|introduc|bisect|caused|culprit|can you|could you|please"
    rf"|{NEGATION} (?:\w+ )?(?:seen?|observ|present|affect|able)",
    re.IGNORECASE,
)
# `3.5 s` is no version.
_UNIT = re.compile(r" ?(?:[mnu\u00b5]?s|sec\w*|min\w*|hours?|x|times|[MG]i?B)\b| ?%")
_SEEN_AGAIN = cues.any_of(r"still\b|again\b|same\b|also\b|too\b|confirm|reopen|persist")


def guess_toolchain(document: Document) -> str:
    """For a thread whose commands do not tell."""
    owner, _, name = document.thread.repo.lower().partition("/")
    for toolchain in TOOLCHAINS.values():
        if name and any(
            repo.startswith(f"{owner}/") or repo.endswith(f"/{name}") for repo in toolchain.repos
        ):
            return toolchain.name
    texts = (f"{piece.origin} {piece.text[:_CHARS]}" for piece in document.pieces[:_PIECES])
    return IREE.name if any(map(_IREE_TEXT.search, (document.title, *document.files, *texts))) else MLIR.name


def read_sighting(document: Document, toolchain: str, post: int) -> Sighting:
    """The build of the post with a reproducer. A reply that names none may mean the opening post's."""
    posts = document.thread.posts
    answers = [at for at in range(1, min(len(posts), _ANSWERS + 1)) if posts[at].author == posts[0].author]
    dates = posts[0].created_at, posts[post].created_at
    is_much_later = dates[0] and dates[1] and (dates[1] - dates[0]).days > 30
    soon = [
        at for at in answers if dates[0] and (date := posts[at].created_at) and (date - dates[0]).days < 30
    ]
    others = [] if is_much_later else [0, *(soon if dates[0] else answers)]
    named = (_named_in(document, toolchain, at) for at in dict.fromkeys([post, *others]))
    own = Sighting(document.post_name(post), dates[1] or dates[0])
    return next(filter(None, named), own)


def read_sightings(document: Document, toolchain: str) -> Iterator[Sighting]:
    """The opening post's, then one for each reply that says that it fails for them too, or still does."""
    yield read_sighting(document, toolchain, 0)
    for post in range(1, len(document.thread.posts)):
        said = cues.sentences(document.prose(post)[:_CHARS])
        failing = [each for each in said if cues.stance(each) is Stance.FAILS and not _NOT_SEEN.search(each)]
        is_seen_again = any(_SEEN_AGAIN.search(each) and not each.rstrip().endswith("?") for each in failing)
        if failing and (named := _named_in(document, toolchain, post)):
            yield named
        elif is_seen_again:
            yield Sighting(document.post_name(post), document.thread.posts[post].created_at)


def _named_in(document: Document, toolchain: str, post: int) -> Sighting | None:
    texts = list(_texts(document, post))
    find = _iree_versions if toolchain == IREE.name else _llvm_versions
    version = next((version for text in texts for version in find(text)), "")
    commit = next((commit for text in texts for commit in _commits(text)), "")
    says_main = any(_was_seen_on(found) for text in texts for found in islice(_MAIN.finditer(text), _PIECES))
    if not (version or says_main or commit) and toolchain == MLIR.name:
        version = _in_paths(document, post)
        says_main = not version and bool(_EXPLORER.search(document.text(post, Role.OUTPUT, Role.PROSE)))
    is_source_build = version.endswith(("git", ".dev0"))
    named = Sighting(document.post_name(post), document.thread.posts[post].created_at, version, commit)
    if says_main and not is_source_build:  # "Since 19, and on main": the newer one is what a fix must follow.
        return replace(named, version="", is_main=True)
    return replace(named, is_main=is_source_build or not version) if version or commit else None


def _texts(document: Document, post: int) -> Iterator[str]:
    """Where to look, best first: the template's own section, then the prose, then short output."""
    pieces = document.of(post, Role.PROSE, Role.OUTPUT)[:_PIECES]
    texts = (piece.text for piece in pieces if piece.role is Role.PROSE or piece.text.count("\n") < 8)
    short = "\n\n".join(text[:_CHARS] for text in texts)
    if section := re.search(r"(?i)version information\W*+([^#]{1,1000})", short):
        yield "\n\n".join(f"version {line}" for line in section[1].splitlines() if line.strip())
    yield short
    yield document.title * (post == 0)


def _iree_versions(text: str) -> Iterator[str]:
    for found in islice(_IREE.finditer(text), _PIECES):
        before = text[max(found.start() - 40, 0) : found.start()]
        after = text[found.end() : found.end() + 20]
        is_plain = len(found[1]) > 8 or found[2] or found[3]
        is_named = _IREE_CONTEXT.search(before) or re.match(r"`? (?:wheel|release)", after)
        is_whole = found[1].count(".") == 2 or re.search(r"(?i)(?:iree\S*|version|\bv) ?$", before)
        if (
            (is_plain or (is_named and is_whole))
            and not _OTHER_SOFTWARE.search(before)
            and _was_seen_on(found)
        ):
            yield found[1] + (found[2] or "") + ".dev0" * bool(found[3])


def _llvm_versions(text: str) -> Iterator[str]:
    for found in islice(_LLVM.finditer(text), _PIECES):
        before = text[max(found.start() - 20, 0) : found.start()]
        if not _OTHER_SOFTWARE.search(before) and _was_seen_on(found):
            yield found["major"] or found["whole"]


def _in_paths(document: Document, post: int) -> str:
    pieces = document.of(post, Role.PROSE, Role.COMMAND, Role.OUTPUT)[:_PIECES]
    named = next(filter(None, (_IN_PATH.search(piece.text) for piece in pieces)), None)
    return (named[1] or named[2]).replace(".0git", ".0.0git") if named else ""


def _commits(text: str) -> Iterator[str]:
    for found in islice(_COMMIT.finditer(text), _PIECES):
        if _COMMIT_CONTEXT.search(text[max(found.start() - 60, 0) : found.start()]) and _was_seen_on(found):
            yield found[1]


def _was_seen_on(found: re.Match[str]) -> bool:
    """Not where the clause says that this build works, or holds the cause or the fix."""
    before, after = cues.clause_around(found)
    return not _NOT_SEEN.search(before) and cues.stance(before, after) is not Stance.WORKS


def named_versions(document: Document, toolchain: str) -> tuple[str, ...]:
    """Those of the first post that names two, whether it calls them fast or slow."""
    for post in range(len(document.thread.posts)):
        text = "\n\n".join(_texts(document, post))
        named = tuple(dict.fromkeys(_versions_in(text, toolchain)))
        if len(named) > 1:
            return named
    return ()


def _versions_in(text: str, toolchain: str) -> Iterator[str]:
    for found in (_IREE if toolchain == IREE.name else _LLVM).finditer(text):
        before = text[max(found.start() - 40, 0) : found.start()]
        if _OTHER_SOFTWARE.search(before) or _UNIT.match(text, found.end()):
            continue
        yield found[1] + (found[2] or "") if toolchain == IREE.name else found["major"] or found["whole"]
