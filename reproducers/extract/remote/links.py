"""Finds the links that may hold a reproducer, and turns each into the files behind it."""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from reproducers.extract import limits
from reproducers.extract.commands.options import bare_name
from reproducers.model import BrokenLink, Fetcher, LinkError

if TYPE_CHECKING:
    from reproducers.extract.remote.archives import Unpacker

BYTECODE = b"ML\xefR"
OFFLINE = "not fetched: needs --online"

_URL = re.compile(r"(?:https?|gs)://[^\s<>()\[\]\"'`|]{1,8000}")
_FILE = re.compile(r"\.(?:mlir(?:\.txt)?|mlirbc|npy|npz|zip|tar|tgz|gz|xz|bz2)(?:[?#]|$)", re.IGNORECASE)
_GIST = re.compile(r"https?://gist\.github\.com/(?:[\w-]+/)?([\da-f]{7,40})(?:/([\da-f]{40}))?/?(?:[?#]|$)")
_BLOB = re.compile(r"https?://github\.com/([\w.-]+/[\w.-]+)/(?:blob|raw)/([^?#]+)")
_GODBOLT = re.compile(
    r"https?://(?:[\w.]+\.)?(?:godbolt\.org|compiler-explorer\.com)/(z|clientstate)/([^?#]+)"
)
_ATTACHMENT = re.compile(r"https?://github\.com/(?:user-attachments|[\w.-]+/[\w.-]+)/files/\d+/")
_SHARED = re.compile(
    r"https?://(?:gist\.github(?:usercontent)?|drive\.google|(?:www\.)?dropbox|pastebin|[\w-]+\.sharepoint)\.com/"
)
_NOT_A_REPRODUCER = re.compile(
    r"/releases/download/|/archive/|\.(?:png|jpe?g|gif|pdf|tracy|csv|svg|whl)$", re.IGNORECASE
)
_BUCKET = re.compile(r"gs://|https://storage\.cloud\.google\.com/")


def find_links(text: str) -> list[str]:
    urls = (url.rstrip(".,;:!*_") for url in _URL.findall(text))
    return [
        url
        for url in urls
        if not _NOT_A_REPRODUCER.search(url)
        and (_FILE.search(url) or _ATTACHMENT.match(url) or _SHARED.match(url) or _GODBOLT.match(url))
    ]


class Downloads:
    """Follows each link of a thread once, keeping binary files and the links that failed."""

    def __init__(self, fetch: Fetcher | None) -> None:
        self.files: dict[str, bytes] = {}
        self.broken: list[BrokenLink] = []
        self._fetch = fetch
        self._seen: set[str] = set()

    @cached_property
    def _unpacker(self) -> "Unpacker":
        from reproducers.extract.remote.archives import Unpacker  # Most threads need no archive modules.

        return Unpacker()

    def texts(self, url: str) -> list[tuple[str, str]]:
        """The name and content of each text file behind a link."""
        if url in self._seen or len(self._seen) > limits.LINKS:
            return []
        self._seen.add(url)
        try:
            if len(self._seen) > limits.LINKS:
                raise LinkError(f"not fetched: only the first {limits.LINKS} links are followed")
            if self._fetch is None:
                raise LinkError(OFFLINE)
            files = [file for found in _download(url, self._fetch) for file in self._unpacker.unpack(*found)]
        except LinkError as error:
            self.broken.append(BrokenLink(url, str(error)))
            return []
        texts = []
        for path, content in files:
            if content.startswith(BYTECODE) or path.lower().endswith((".npy", ".bin")):
                self.files[bare_name(path)] = content
            elif b"\0" not in content[:1000]:
                texts.append((bare_name(path), content.decode(errors="replace")))
        return texts


def _download(url: str, fetch: Fetcher) -> list[tuple[str, bytes]]:
    try:
        if gist := _GIST.match(url):
            return list(_gist(f"https://api.github.com/gists/{'/'.join(filter(None, gist.groups()))}", fetch))
        if godbolt := _GODBOLT.match(url):
            return list(_godbolt(godbolt[1], godbolt[2], fetch))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error):
        raise LinkError("the site's answer could not be read") from None
    if blob := _BLOB.match(url):
        url = f"https://raw.githubusercontent.com/{blob[1]}/{blob[2]}"
    url = _BUCKET.sub("https://storage.googleapis.com/", url, count=1).partition("#")[0]
    return [(unquote(bare_name(url.partition("?")[0])), fetch(url))]


def _gist(url: str, fetch: Fetcher) -> Iterator[tuple[str, bytes]]:
    for name, file in list(json.loads(fetch(url))["files"].items())[: limits.LINKS]:
        yield (
            name,
            fetch(file["raw_url"]) if file.get("truncated") else file["content"].encode(errors="replace"),
        )


def _godbolt(form: str, key: str, fetch: Fetcher) -> Iterator[tuple[str, bytes]]:
    """Each MLIR editor, under a RUN line for each of its compilers."""
    if form == "z":
        state = fetch(f"https://godbolt.org/api/shortlinkinfo/{key}")
    else:
        state = base64.urlsafe_b64decode(unquote(key) + "==")
        state = state if state.startswith(b"{") else zlib.decompress(state, wbits=47)
    for session in json.loads(state)["sessions"]:
        if session["language"] == "mlir":
            runs = [_run_line(compiler) for compiler in session.get("compilers", [])]
            yield "Compiler Explorer", f"{session['source']}\n{''.join(runs)}".encode(errors="replace")


def _run_line(compiler: dict[str, str]) -> str:
    tool = "mlir-translate" if "translate" in compiler["id"] else "mlir-opt"
    return f"// RUN: {tool} %s {compiler.get('options', '')}\n"
