"""Reads a repository's API for code that knows no GitHub client, such as the source of CI packages."""

import io
from dataclasses import dataclass

from bot.config import Settings
from bot.github.client import is_signed_in, request
from bot.github.transport import Refused, Reply
from reproducers.builds.download import download
from reproducers.model import BuildUnavailable, InfrastructureError


@dataclass(frozen=True)
class RepoReader:
    """A `reproducers.builds.sources.artifacts.GitHubReader`, for a public repository."""

    settings: Settings
    repo: str

    def get[T](self, path: str, kind: type[T], **query: str) -> T | None:
        """Artifacts need credentials, so without them nothing is asked."""
        if not is_signed_in(self.settings):
            return None
        try:
            return self.read(path, **query).parse(kind)
        except Refused as refusal:
            if refusal.status == 403:
                raise InfrastructureError(f"{refusal} The credentials need `actions: read`.") from None
            return None

    def download(self, path: str) -> io.BytesIO:
        """GitHub answers with a signed address on another host, which gets no credentials."""
        try:
            return download(self.read(path).headers["location"])
        except Refused as refusal:
            raise BuildUnavailable(f"GitHub answered {refusal.status} for its CI packages") from None

    def read(self, path: str, /, **query: str | int) -> Reply:
        """An App need not be installed on a public repository: any of its installations can read it."""
        own = [*self.settings.automation.repos, *filter(None, [self.settings.repo])]
        home = own[0] if own and self.repo.lower() not in map(str.lower, own) else self.repo
        return request(self.settings, home, "GET", f"/repos/{self.repo}/{path}", query=query)
