"""Downloads the links in a thread: over HTTPS, from configured hosts only, and up to a size."""

import os
import time
from contextlib import suppress
from fnmatch import fnmatchcase
from urllib.parse import urljoin

import requests
import urllib3

from bot.config import Settings
from reproducers.extract.limits import DOWNLOAD_BYTES, MB
from reproducers.model import InfrastructureError, LinkError

GISTS = "https://api.github.com/gists/"
MAX_REDIRECTS = 5
SILENCE_SECONDS = 30
TOTAL_SECONDS = 300
GISTS_LIMITED = "not fetched: GitHub's hourly limit on reading gists is reached"


class _Limited(InfrastructureError):
    """The host's rate limit is reached."""


class LinkFetcher:
    """A `Fetcher`. Of GitHub's API it reads only gists, so a link cannot borrow the token's rights."""

    def __init__(self, settings: Settings) -> None:
        self._hosts = [host.lower() for host in settings.link_hosts]
        self._gists = f"{settings.github.api_url.rstrip('/')}/gists/"

    def __call__(self, url: str) -> bytes:
        try:
            if url.startswith(GISTS) and url.removeprefix(GISTS).replace("/", "").isalnum():
                return self._gist(self._gists + url.removeprefix(GISTS))
            return self._follow(self._allowed(url), {})
        except ValueError:
            raise LinkError("not a valid address") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise InfrastructureError(f"could not download {url}: {error}") from None

    def _gist(self, url: str) -> bytes:
        """Without a token, a shared address can be at its limit all day. The rest of the thread runs."""
        if token := os.environ.get("GITHUB_TOKEN", "").strip():
            # The tokens of Apps and Actions may not read gists, which anyone else may.
            with suppress(LinkError):
                return self._follow(url, {"Authorization": f"Bearer {token}"})
        try:
            return self._follow(url, {})
        except _Limited:
            raise LinkError(GISTS_LIMITED) from None

    def _allowed(self, url: str) -> str:
        """Checked with the parser that will connect, since parsers disagree on odd addresses."""
        parts = urllib3.util.parse_url(url)
        host = (parts.netloc or "").lower()
        if parts.scheme != "https":
            raise LinkError("refused: only HTTPS links are followed")
        if parts.auth is not None or not any(fnmatchcase(host, pattern) for pattern in self._hosts):
            raise LinkError(f"refused: {host} is not in `link_hosts`")
        return parts.url

    def _follow(self, url: str, headers: dict[str, str]) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            # Compression in transit is declined, since it would be undone before the size is known.
            sent = {**headers, "Accept-Encoding": "identity"}
            with _Session() as session:
                response = session.get(
                    url, headers=sent, stream=True, timeout=SILENCE_SECONDS, auth=_no_netrc
                )
                if not response.is_redirect:
                    return _content(response)
                url, headers = self._allowed(urljoin(url, response.headers["Location"])), {}
        raise LinkError(f"more than {MAX_REDIRECTS} redirects")


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Leaves redirects to the caller. requests would read each one's whole body first."""


def _no_netrc(request: requests.PreparedRequest) -> requests.PreparedRequest:
    """A stranger's link must not be sent the passwords in the user's `.netrc`."""
    return request


def _content(response: requests.Response) -> bytes:
    status, host = f"{response.status_code} {response.reason}", urllib3.util.parse_url(response.url).host
    is_limited = response.status_code == 429 or response.headers.get("x-ratelimit-remaining") == "0"
    if is_limited and not response.ok:
        raise _Limited(f"{host} answered {status}")
    if response.status_code >= 500:
        raise InfrastructureError(f"{host} answered {status}")
    if response.status_code >= 300:
        raise LinkError(f"the server answered {status}")
    too_large = LinkError(f"larger than {DOWNLOAD_BYTES // MB} MB")
    if int(response.headers.get("Content-Length", 0)) > DOWNLOAD_BYTES:
        raise too_large
    content, deadline = bytearray(), time.monotonic() + TOTAL_SECONDS
    while part := response.raw.read1(MB):
        content += part
        if len(content) > DOWNLOAD_BYTES:
            raise too_large
        if time.monotonic() > deadline:
            raise InfrastructureError(f"{host} took more than {TOTAL_SECONDS} s")
    return bytes(content)
