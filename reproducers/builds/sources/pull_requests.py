"""The CI packages of a pull request and of its base. Anyone can open one, so its tools are untrusted."""

import io
from dataclasses import dataclass, replace
from typing import TypeVar

from reproducers.builds.model import Build
from reproducers.builds.sources import artifacts
from reproducers.builds.sources.artifacts import GitHubReader
from reproducers.model import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class _Ref:
    sha: str


@dataclass(frozen=True)
class _PullRequest:
    base: _Ref
    head: _Ref


@dataclass(frozen=True)
class _PullRequestRuns:
    """A reader that lists the workflow runs of pull requests where those of pushes are asked for."""

    github: GitHubReader

    def get(self, path: str, kind: type[T], **query: str) -> T | None:
        return self.github.get(
            path, kind, **(query | {"event": "pull_request"} if "event" in query else query)
        )

    def download(self, path: str) -> io.BytesIO:
        return self.github.download(path)


def base_and_head(github: GitHubReader, number: int) -> tuple[Build, Build]:
    """Their versions are not known yet. Raises InputError if either has no packages."""
    pull = github.get(f"pulls/{number}", _PullRequest)
    if pull is None:
        raise InputError("The pull request could not be read. CI packages need credentials for GitHub.")
    unmerged = _PullRequestRuns(github)
    artifact = artifacts._artifact(unmerged, pull.head.sha)
    if artifact is None or artifacts._artifact(github, pull.base.sha) is None:
        end = f"head, {pull.head.sha[:10]}," if artifact is None else f"base, {pull.base.sha[:10]},"
        raise InputError(f"Its {end} has no CI packages. They may not be built yet, or may have expired.")
    head = artifacts._build(unmerged, pull.head.sha, "")
    # An id and an origin of its own keep its files and its runs apart from those of a merged commit.
    package = replace(head.compiler, id=f"iree-pull-request-{artifact}")
    head = replace(head, compiler=package, runtime=package, origin=package.id)
    return artifacts._build(github, pull.base.sha, ""), head
