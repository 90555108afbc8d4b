"""Reads a repository's API for code that knows no GitHub client, such as the source of CI packages."""

import io
from dataclasses import dataclass
from typing import TypeVar

from bot.config import Settings
from bot.github.client import connect, token
from bot.github.transport import Refused, send
from reproducers.builds.download import download

T = TypeVar("T")


@dataclass(frozen=True)
class RepoReader:
    """A `reproducers.builds.sources.artifacts.GitHubReader`."""

    settings: Settings
    repo: str

    def get(self, path: str, kind: type[T], **query: str) -> T | None:
        """Artifacts need a token, so without one nothing is asked."""
        if not token():
            return None
        client = connect(self.settings, self.settings.repo or self.repo)
        try:
            return send(client, self.settings.github, "GET", f"/repos/{self.repo}/{path}", query).parse(kind)
        except Refused:
            return None

    def download(self, path: str) -> io.BytesIO:
        url = f"{self.settings.github.api_url.rstrip('/')}/repos/{self.repo}/{path}"
        return download(url, headers={"Authorization": f"Bearer {token()}"})
