"""PyGithub clients that sign in with a token, as an App, or not at all."""

import os
import threading
from pathlib import Path
from typing import Any

from github import Auth, Github
from jwt import PyJWTError
from urllib3 import Retry

from bot.config import GitHubSettings, Settings
from bot.github.model import Installation
from bot.github.transport import Reply, SignedOut, send
from reproducers.model import InputError

PAGE_SIZE = 100
# PyGithub's own policy resends a POST after a 5xx, which doubles comments.
_RETRY = Retry(
    total=3,
    backoff_factor=0.2,
    allowed_methods={"GET"},
    status_forcelist=range(500, 600),
    respect_retry_after_header=False,
    raise_on_status=False,
)


class _PerThread(threading.local):
    """Threads that share a client can receive each other's replies."""

    def __init__(self) -> None:
        self.clients: dict[tuple[object, ...], Github] = {}


_local = _PerThread()


def request(settings: Settings, repo: str, verb: str, url: str, **details: Any) -> Reply:
    """An App that was installed again has a new installation, so when it is signed out it looks that up."""
    try:
        return send(connect(settings, repo), settings.github, verb, url, **details)
    except SignedOut:
        if not (settings.github.app_id and repo):
            raise
    _local.clients.clear()
    return send(connect(settings, repo), settings.github, verb, url, **details)


def connect(settings: Settings, repo: str = "") -> Github:
    """This thread's client. An App acts as its installation on `repo`, or without one as itself."""
    github = settings.github
    identity = (repo.lower(),) if github.app_id else ()
    key = (github.api_url, github.app_id, token(), *identity)
    if key not in _local.clients:
        _local.clients[key] = Github(
            auth=_auth(settings, repo),
            base_url=github.api_url.rstrip("/"),
            per_page=PAGE_SIZE,
            retry=_RETRY,
            seconds_between_requests=None,
            seconds_between_writes=None,  # `send` paces writes for all threads together.
            user_agent="mlir-triage",
        )
    return _local.clients[key]


def token() -> str:
    return os.environ.get("GITHUB_TOKEN", "").strip()


def is_signed_in(settings: Settings) -> bool:
    return bool(settings.github.app_id or token())


def installation(settings: Settings, repo: str) -> Installation:
    return request(settings, "", "GET", f"/repos/{repo}/installation").parse(Installation)


def require_credentials(settings: Settings) -> None:
    if settings.github.app_id:
        _app_auth(settings.github)
    elif not token():
        raise InputError("Posting needs GITHUB_TOKEN, or the settings github.app_id and github.app_key_file.")


def _auth(settings: Settings, repo: str) -> Auth.Auth | None:
    if not settings.github.app_id:
        return Auth.Token(token()) if token() else None
    app = _app_auth(settings.github)
    return app.get_installation_auth(installation(settings, repo).id) if repo else app


def _app_auth(github: GitHubSettings) -> Auth.AppAuth:
    try:
        app = Auth.AppAuth(str(github.app_id), Path(github.app_key_file).expanduser().read_text())
        app.create_jwt()
    except OSError, ValueError, AssertionError, PyJWTError:
        raise InputError(
            f"github.app_key_file should name the App's private key, a PEM file: {github.app_key_file!r}"
        ) from None
    return app
