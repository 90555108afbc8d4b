"""One request to GitHub: paced, within rate limits, and with errors sorted into ours and the user's."""

import logging
import re
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from github import Github, GithubException
from github.Requester import Requester
from requests import RequestException
from requests.utils import parse_header_links

from bot.config import GitHubSettings
from reproducers.model import InfrastructureError, InputError

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 65  # Enough for a secondary limit. A longer wait is the caller's decision.
UNSTATED_WAIT_SECONDS = 60
MAX_TRIES = 5
# GitHub gives 422 both for a request that is wrong and for one that came too soon after others.
_SPAMMED = re.compile(r"spam|abuse|too quickly", re.IGNORECASE)


class Refused(InputError):
    """GitHub understood the request and will not do it."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_gone(self) -> bool:
        return self.status in (404, 410)


class SignedOut(InfrastructureError):
    """The credentials are wrong or have expired. Work must outlast that, so it is retried."""


class RateLimited(InfrastructureError):
    def __init__(self, seconds: float, signed_in: bool) -> None:
        hint = "" if signed_in else " Set GITHUB_TOKEN for a higher limit."
        super().__init__(f"GitHub's rate limit is reached for another {seconds:.0f} s.{hint}")
        self.seconds = seconds


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    text: str

    def parse[T](self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.text, type=kind)
        except msgspec.DecodeError as error:
            raise InfrastructureError(f"GitHub's reply could not be read: {error}") from None

    def link(self, relation: str) -> str:
        links = parse_header_links(self.headers.get("link", ""))
        return next((link["url"] for link in links if link.get("rel") == relation), "")


class _Pace:
    """When this process may next call one API. Shared by threads, as the limits are."""

    def __init__(self) -> None:
        self.limited_until = 0.0
        self._next_write = 0.0
        self._lock = threading.Lock()

    def await_write(self, gap: float) -> None:
        with self._lock:
            time.sleep(max(0, self._next_write - time.monotonic()))
            self._next_write = time.monotonic() + gap


_paces: dict[str, _Pace] = defaultdict(_Pace)


def send(
    client: Github,
    settings: GitHubSettings,
    verb: str,
    url: str,
    query: Mapping[str, Any] | None = None,
    body: object = None,
    accept: str = "application/vnd.github+json",
) -> Reply:
    """A write is sent again only after a reply that says it was not carried out."""
    pace = _paces[settings.api_url]
    for tries in range(MAX_TRIES):
        wait = pace.limited_until - time.monotonic()
        if wait > PATIENCE_SECONDS:
            break
        time.sleep(max(0, wait))
        if verb != "GET":
            pace.await_write(settings.seconds_between_writes)
        reply = _exchange(client, verb, url, dict(query or {}), body, accept)
        if reply.status == 307:  # A renamed repository. PyGithub would return as if it had posted.
            url = reply.headers["location"]
        elif (seconds := _seconds_limited(reply, tries)) is not None:
            log.warning("GitHub's rate limit is reached for %.0f s", seconds)
            pace.limited_until = time.monotonic() + seconds
        else:
            return _checked(reply, f"{verb} {url}")
    raise RateLimited(max(1, pace.limited_until - time.monotonic()), client.requester.auth is not None)


def _exchange(client: Github, verb: str, url: str, query: dict[str, Any], body: object, accept: str) -> Reply:
    headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
    try:
        return Reply(*client.requester.requestJson(verb, url, query, headers, body))
    except GithubException as error:  # From renewing an installation's token.
        raise SignedOut(f"GitHub gave the App no token: {error.status} {error.message or ''}") from None
    except (RequestException, RuntimeError) as error:
        raise InfrastructureError(f"GitHub could not be reached: {error}") from None


def _seconds_limited(reply: Reply, tries: int) -> float | None:
    if reply.status not in (403, 429):
        return None
    if reply.headers.get("retry-after", "").isdigit():
        return float(reply.headers["retry-after"])
    if reply.headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in reply.headers:
        return max(0, float(reply.headers["x-ratelimit-reset"]) - time.time()) + 1
    if reply.status == 429 or Requester.isRateLimitError(_message(reply)):
        return float(UNSTATED_WAIT_SECONDS << tries)
    return None


def _checked(reply: Reply, request: str) -> Reply:
    if reply.status < 300 or reply.status == 302:  # A download is answered with its address.
        return reply
    problem = f"GitHub answered {reply.status} to {request}: {_message(reply)}"
    if reply.status == 401:
        raise SignedOut(problem)
    is_passing = reply.status == 408 or (reply.status == 422 and _SPAMMED.search(reply.text))
    if 400 <= reply.status < 500 and not is_passing:
        raise Refused(problem, reply.status)
    raise InfrastructureError(problem)


def _message(reply: Reply) -> str:
    try:
        return str(reply.parse(dict).get("message", ""))[:200]
    except InfrastructureError:
        return "no reason given"
