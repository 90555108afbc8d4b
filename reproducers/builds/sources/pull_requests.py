"""The CI packages of a pull request and of its base. Anyone can open one, so its tools are untrusted."""

from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.builds.sources import artifacts
from reproducers.builds.sources.artifacts import GitHubReader
from reproducers.model import InputError

EVENT = "pull_request"


@dataclass(frozen=True)
class _Ref:
    sha: str


@dataclass(frozen=True)
class _PullRequest:
    base: _Ref
    head: _Ref


def base_and_head(github: GitHubReader, number: int) -> tuple[Build, Build]:
    """Their versions are not known yet. Raises InputError if either has no packages."""
    pull = github.get(f"pulls/{number}", _PullRequest)
    if pull is None:
        raise InputError("The pull request could not be read. CI packages need credentials for GitHub.")
    artifact = artifacts.artifact_of(github, pull.head.sha, EVENT)
    if artifact is None or artifacts.artifact_of(github, pull.base.sha) is None:
        end = f"head, {pull.head.sha[:10]}," if artifact is None else f"base, {pull.base.sha[:10]},"
        raise InputError(f"Its {end} has no CI packages. They may not be built yet, or may have expired.")
    head = artifacts.build_of(github, pull.head.sha, "", EVENT)
    # An id of its own keeps its files and its runs apart from those of a merged commit.
    package = replace(head.compiler, id=f"iree-pull-request-{artifact}")
    head = replace(head, compiler=package, runtime=package)
    return artifacts.build_of(github, pull.base.sha, ""), head
