"""Reads a report that was saved as a file."""

import re
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from reproducers.extract import limits
from reproducers.extract.remote.folders import is_bundle
from reproducers.extract.text.blocks import decode
from reproducers.model import InputError, IssueRef, Post, Thread
from rules.tokens import BYTECODE

_FIRST_LINE = re.compile(r"\s*+(?:#+ )?([^\n]{0,300})")
_UNREADABLE_TITLE = re.compile(r"```|diff --git|From [\da-f]{40}|//|[#%!]\w+ = |module |func[. ]|import ")


class _User(msgspec.Struct):
    login: str = ""


class _Comment(msgspec.Struct):
    """With the names that `gh` uses and those of the REST API."""

    body: str | None = None
    author: _User | str | None = None
    user: _User | None = None
    createdat: datetime | None = None

    def post(self) -> Post:
        user, date = self.author or self.user or "", self.createdat
        dated = date.replace(tzinfo=date.tzinfo or UTC) if date else None
        return Post(self.body or "", user if isinstance(user, str) else user.login, dated)


class _Issue(_Comment):
    title: str | None = None
    url: str = ""
    htmlurl: str = ""
    number: int | None = None
    state: str = "open"
    comments: list[_Comment] | int | None = None


def read_file(path: Path) -> Thread:
    """Markdown or plain text, a patch, MLIR, an issue as JSON, or a model, archive or folder."""
    bundle = Thread(path.name, (Post(""),), path=str(path.resolve()))  # Its files are opened with the links.
    try:
        if path.stat().st_size > limits.THREAD_BYTES:
            raise InputError(f"{path} is larger than {limits.THREAD_BYTES // limits.MB} MB")
        if is_bundle(path):
            return bundle
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if content.startswith(BYTECODE):
        raise InputError(f"{path} is MLIR bytecode: give it a name that ends in .mlirbc")
    text = decode(content)
    del content  # A large file is held as few times as possible.
    if "\0" in text:
        raise InputError(f"{path} is not text, and no model or archive either")
    if not text or text.isspace():
        raise InputError(f"{path} is empty")
    if path.suffix.lower() == ".json" or re.match(r'\s*+\{\s*+"', text):
        return _from_json(text, path)
    first = _FIRST_LINE.match(text)
    title = first[1].strip() if first and not _UNREADABLE_TITLE.match(first[1]) else path.name
    return Thread(title, (Post(text),), path=str(path.resolve()))


def _from_json(text: str, path: Path) -> Thread:
    try:
        written = _folded(msgspec.json.decode(text))
        issue = msgspec.convert(written, _Issue, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not an issue as `gh issue view --json` writes it: {error}") from None
    if not isinstance(written, dict) or "body" not in written:
        raise InputError(
            f"{path} has no `body`: write it with `gh issue view --json title,body,comments,createdAt,url`"
        )
    address = IssueRef.parse(issue.htmlurl[:300]) or IssueRef.parse(issue.url[:300])
    comments = issue.comments if isinstance(issue.comments, list) else []
    return Thread(
        issue.title or "",
        tuple(comment.post() for comment in [issue, *comments]),
        repo=address.repo if address else "",
        number=address.number if address else issue.number,
        path=str(path.resolve()),
        is_open=issue.state.lower() == "open",
        is_pull_request="/pull" in issue.htmlurl + issue.url,
    )


def _folded(value: object) -> object:
    """With names in lower case and without separators, so `createdAt` and `created_at` are one."""
    if isinstance(value, dict):
        return {re.sub(r"[_ -]", "", name.lower()): _folded(item) for name, item in value.items()}
    return [_folded(item) for item in value] if isinstance(value, list) else value
