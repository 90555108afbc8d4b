"""Downloads the links in a thread: over HTTPS, from configured hosts only, and up to a size."""

import os
import time
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from bot.config import Settings
from reproducers.extract.limits import DOWNLOAD_BYTES, MB
from reproducers.model import Fault, LinkError

if TYPE_CHECKING:
    import httpx

GISTS = "https://api.github.com/gists/"
MAX_REDIRECTS = 5
SILENCE_SECONDS = 30
TOTAL_SECONDS = 300


class LinkFetcher:
    """A `Fetcher`. Of GitHub's API it reads only gists, so a link cannot borrow the token's rights."""

    def __init__(self, settings: Settings) -> None:
        self._hosts = [host.lower() for host in settings.link_hosts]
        self._gists = f"{settings.github.api_url.rstrip('/')}/gists/"

    def __call__(self, url: str) -> bytes:
        import httpx

        try:
            with httpx.Client(timeout=SILENCE_SECONDS) as client:
                if url.startswith(GISTS) and url.removeprefix(GISTS).replace("/", "").isalnum():
                    return self._gist(client, self._gists + url.removeprefix(GISTS))
                return self._follow(client, self._allowed(httpx.URL(url)), {})
        except (httpx.InvalidURL, UnicodeError):
            raise LinkError("not a valid address") from None
        except httpx.HTTPError as error:
            raise Fault(f"could not download {url}: {error}") from None

    def _gist(self, client: "httpx.Client", url: str) -> bytes:
        import httpx

        if token := os.environ.get("GITHUB_TOKEN"):
            try:
                return self._follow(client, httpx.URL(url), {"Authorization": f"Bearer {token}"})
            except LinkError:
                pass  # The tokens of Apps and Actions may not read gists, which anyone else may.
        return self._follow(client, httpx.URL(url), {})

    def _allowed(self, url: "httpx.URL") -> "httpx.URL":
        host = url.netloc.decode().lower()
        if url.scheme != "https":
            raise LinkError("refused: only HTTPS links are followed")
        if url.userinfo or not any(fnmatchcase(host, pattern) for pattern in self._hosts):
            raise LinkError(f"refused: {host} is not in `link_hosts`")
        return url

    def _follow(self, client: "httpx.Client", url: "httpx.URL", headers: dict[str, str]) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            # Compression in transit is declined, since it would be undone before the size is known.
            with client.stream("GET", url, headers={**headers, "Accept-Encoding": "identity"}) as response:
                if not response.has_redirect_location:
                    return _content(response)
                url, headers = self._allowed(url.join(response.headers["Location"])), {}
        raise LinkError(f"more than {MAX_REDIRECTS} redirects")


def _content(response: "httpx.Response") -> bytes:
    status = f"{response.status_code} {response.reason_phrase}"
    is_limited = response.status_code == 429 or response.headers.get("x-ratelimit-remaining") == "0"
    if response.is_server_error or (is_limited and response.is_error):
        raise Fault(f"{response.url.host} answered {status}")
    if not response.is_success:
        raise LinkError(f"the server answered {status}")
    too_large = LinkError(f"larger than {DOWNLOAD_BYTES // MB} MB")
    if int(response.headers.get("Content-Length", 0)) > DOWNLOAD_BYTES:
        raise too_large
    content, deadline = bytearray(), time.monotonic() + TOTAL_SECONDS
    for part in response.iter_raw():
        content += part
        if len(content) > DOWNLOAD_BYTES:
            raise too_large
        if time.monotonic() > deadline:
            raise Fault(f"{response.url.host} took more than {TOTAL_SECONDS} s")
    return bytes(content)
