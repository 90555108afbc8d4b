"""Finds the links and files that may hold a reproducer, and opens each."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote

from prison.decoder import ParserException

from reproducers.extract import limits
from reproducers.extract.commands.options import bare_name
from reproducers.extract.remote import explorer, folders
from reproducers.extract.remote.archives import Unpacker
from reproducers.extract.text.blocks import decode
from reproducers.model import REPO_NAME, BrokenLink, InputError, LinkError
from rules.tokens import BYTECODE

OFFLINE = "not fetched: needs --online"

# A link to Compiler Explorer may hold a whole session, with brackets and quotes.
_URL = re.compile(
    r"https?://[\w.-]{1,40}/(?:e/?)?#g:[^\s<>`]{1,30000}version:\d|(?:https?|gs)://[^\s<>()\[\]\"'`|]{1,8000}"
)
_FILE = re.compile(
    r"\.(?:mlir(?:\.txt)?|mlirbc|onnx|npy|npz|irpa|zip|tar|tgz|gz|xz|bz2)(?:[?#]|$)", re.IGNORECASE
)
_GIST = re.compile(r"https?://gist\.github\.com/(?:[\w-]+/)?([\da-f]{7,40})(?:/([\da-f]{40}))?/?(?:[?#]|$)")
_BLOB = re.compile(rf"https?://github\.com/({REPO_NAME.pattern})/(?:blob|raw)/([^?#]+)")
_ATTACHMENT = re.compile(rf"https?://github\.com/(?:user-attachments|{REPO_NAME.pattern})/files/\d+/")
_SHARED = re.compile(
    r"https?://(?:gist\.github(?:usercontent)?|drive\.google|(?:www\.)?dropbox|pastebin|[\w-]+\.sharepoint)\.com/"
)
_NOT_A_REPRODUCER = re.compile(
    r"/releases/download/|/archive/|\.(?:png|jpe?g|gif|pdf|tracy|csv|svg|whl)$", re.IGNORECASE
)
_BUCKET = re.compile(r"gs://|https://storage\.cloud\.google\.com/")


_TEST_PATH = re.compile(
    r"(?<![\w-])((?:mlir/test|tests/e2e|compiler/(?:src|plugins)|samples)/[\w/.+-]{1,300}\.mlir)\b"
)


class Fetcher(Protocol):
    def __call__(self, url: str) -> bytes:
        """The content behind a link. Raises LinkError, or InfrastructureError when a retry may help."""


def find_links(text: str) -> list[str]:
    urls = (url.rstrip(".,;:!*_") for url in _URL.findall(text))
    return [
        url
        for url in urls
        if not _NOT_A_REPRODUCER.search(url)
        and (_FILE.search(url) or _ATTACHMENT.match(url) or _SHARED.match(url) or explorer.LINK.match(url))
    ]


def repository_links(text: str, repo: str, revision: str) -> list[str]:
    """The addresses of the repository's own tests that a text names by their paths."""
    paths = dict.fromkeys(_TEST_PATH.findall(_URL.sub("", text)))
    return [f"https://github.com/{repo}/blob/{revision}/{path}" for path in paths]


class Attachments:
    """Opens each link and file of a thread once, keeping the files and the links that failed."""

    def __init__(self, fetch: Fetcher | None) -> None:
        self.files: dict[str, bytes] = {}
        self.broken: list[BrokenLink] = []
        self._fetch = fetch
        self._seen: set[str] = set()
        self._paths: set[Path] = set()
        self._unpacker = Unpacker()

    def behind(self, url: str) -> list[tuple[str, str]]:
        """The name and content of each text file behind a link."""
        if url in self._seen or len(self._seen) > limits.LINKS:
            return []
        self._seen.add(url)
        try:
            if len(self._seen) > limits.LINKS:
                raise LinkError(f"not fetched: only the first {limits.LINKS} links are followed")
            is_self_contained = (link := explorer.LINK.match(url)) and not link["short"]
            if self._fetch is None and not is_self_contained:
                raise LinkError(OFFLINE)
            return self._texts(_download(url, self._fetch or (lambda url: b"")))
        except LinkError as error:
            self.broken.append(BrokenLink(url[:300], str(error)))
            return []

    def beside(self, path: str, text: str) -> list[tuple[str, str]]:
        """Likewise for the files that come with a report on this machine."""
        texts = []
        for file in folders.files_of(Path(path), text[: limits.TEXT_CHARS]):
            if file.stat().st_size > limits.UNPACKED_BYTES:
                raise InputError(f"{file} is larger than {limits.UNPACKED_BYTES // limits.MB} MB")
            try:
                texts += [] if file in self._paths else self._texts([(file.name, file.read_bytes())])
            except LinkError as error:
                raise InputError(f"{file}: {error}") from None
            self._paths.add(file)
        return texts

    def _texts(self, found: Iterable[tuple[str, bytes]]) -> list[tuple[str, str]]:
        texts = []
        for path, content in [file for each in found for file in self._unpacker.unpack(*each)]:
            name = bare_name(path)
            self.files[name] = content
            is_binary = content.startswith(BYTECODE) or name.lower().endswith(
                (*folders.MODELS, *folders.DATA)
            )
            if not is_binary and b"\0\0" not in content[:1000]:
                texts.append((name, decode(content)))
        return sorted(texts, key=lambda text: not text[0].lower().endswith(".md"))  # The report comes first.


def _download(url: str, fetch: Fetcher) -> list[tuple[str, bytes]]:
    try:
        if gist := _GIST.match(url):
            return list(_gist(f"https://api.github.com/gists/{'/'.join(filter(None, gist.groups()))}", fetch))
        if session := explorer.LINK.match(url):
            return list(explorer.sources(session, fetch))
    except ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error, ParserException:
        raise LinkError("the site's answer could not be read") from None
    if blob := _BLOB.match(url):
        url = f"https://raw.githubusercontent.com/{blob[1]}/{blob[2]}"
    url = _BUCKET.sub("https://storage.googleapis.com/", url, count=1).partition("#")[0]
    return [(unquote(bare_name(url.partition("?")[0])), fetch(url))]


def _gist(url: str, fetch: Fetcher) -> Iterator[tuple[str, bytes]]:
    files = json.loads(fetch(url))["files"]
    if sum(bool(file.get("truncated")) for file in files.values()) > limits.LINKS:  # Each needs a request.
        raise LinkError(f"the gist has more than {limits.LINKS} large files")
    for name, file in files.items():
        yield (
            name,
            fetch(file["raw_url"]) if file.get("truncated") else file["content"].encode(errors="replace"),
        )
