"""Downloads archives of tools, and the pages that list them, into memory."""

import hashlib
import io
import threading
from collections.abc import Mapping
from concurrent.futures import Future

lazy import requests

from reproducers.model import BuildUnavailable, InfrastructureError

CHUNK_BYTES = 1 << 20
MAX_BYTES = 2 << 30  # Wheels are about 100 MB, and a CI artifact holds a few.
TIMEOUT_SECONDS = 180
PAGE_SECONDS = 30
MOST_AHEAD = 6  # Each holds a wheel in memory.

_ahead: dict[str, Future[io.BytesIO]] = {}


def fetch_ahead(url: str, sha256: str) -> None:
    """Starts a download that may be asked for. It is not unpacked, so a wrong guess costs little."""
    future: Future[io.BytesIO] = Future()

    def fetch() -> None:
        try:
            future.set_result(_fetch(url, sha256, None))
        except Exception as error:
            future.set_exception(error)

    if _ahead.setdefault(url, future) is future:
        threading.Thread(target=fetch, daemon=True).start()
        for forgotten in list(_ahead)[:-MOST_AHEAD]:
            _ahead.pop(forgotten, None)


def download(url: str, sha256: str = "", headers: Mapping[str, str] | None = None) -> io.BytesIO:
    started = _ahead.pop(url, None)
    return started.result() if started and not started.exception() else _fetch(url, sha256, headers)


def read_page(url: str) -> tuple[bytes, str]:
    """The content of a page that lists builds, and its address after redirects."""
    try:
        response = requests.get(url, timeout=PAGE_SECONDS)
        response.raise_for_status()
    except requests.RequestException as error:
        raise InfrastructureError(f"Could not list the builds at {url}: {error}") from None
    return response.content, response.url


def _fetch(url: str, sha256: str, headers: Mapping[str, str] | None) -> io.BytesIO:
    """requests drops `Authorization` when it is redirected to another host."""
    name, content, hasher = url.rpartition("/")[2], io.BytesIO(), hashlib.sha256()
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code in (404, 410):
                raise BuildUnavailable(f"{name} is no longer there")
            response.raise_for_status()
            for chunk in response.iter_content(CHUNK_BYTES):
                hasher.update(chunk)
                content.write(chunk)
                if content.tell() > MAX_BYTES:
                    raise BuildUnavailable(f"{name} is larger than {MAX_BYTES >> 30} GB")
    except requests.RequestException as error:
        raise InfrastructureError(f"Could not download {name}: {error}") from None
    if sha256 and hasher.hexdigest() != sha256:
        raise InfrastructureError(f"{name} does not have the hash that its index gives.")
    return content
