"""IREE's CI packages: one build for each commit, for as long as GitHub keeps the artifact."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from reproducers.builds import wheels
from reproducers.builds.model import Build, Package
from reproducers.model import BuildUnavailable, InfrastructureError
from rules.toolchains import IREE

WORKFLOW = ".github/workflows/pkgci.yml"
ARTIFACT = "linux_x86_64_release_packages"
NEWEST_CHECKED = 3  # Artifacts expire oldest first, so when these are gone, all are.


class GitHubReader(Protocol):
    """Paths are those of the REST API below the repository."""

    def get[T](self, path: str, kind: type[T], **query: str) -> T | None:
        """None without credentials, or when there is no such thing. Otherwise raises InfrastructureError."""

    def download(self, path: str) -> io.BytesIO:
        """Raises BuildUnavailable when GitHub refuses."""


@dataclass(frozen=True)
class _Commit:
    sha: str


@dataclass(frozen=True)
class _Comparison:
    status: str
    total_commits: int
    commits: list[_Commit]  # At most 250, about one release.


@dataclass(frozen=True)
class _Run:
    id: int
    path: str


@dataclass(frozen=True)
class _Runs:
    workflow_runs: list[_Run]


@dataclass(frozen=True)
class _Artifact:
    id: int
    expired: bool


@dataclass(frozen=True)
class _Artifacts:
    artifacts: list[_Artifact]


def builds_between(github: GitHubReader, older: Build, newer: Build) -> Sequence[Build]:
    """Oldest first, and empty when there are none. Raises InfrastructureError when they cannot be listed."""
    if older.toolchain != IREE.name or not (older.commit and newer.commit):
        return []
    comparison = github.get(f"compare/{older.commit}...{newer.commit}", _Comparison)
    if not comparison or comparison.status != "ahead" or comparison.total_commits != len(comparison.commits):
        return []
    commits = [commit.sha for commit in comparison.commits if commit.sha != newer.commit]
    if not any(artifact_of(github, commit) for commit in commits[-NEWEST_CHECKED:]):
        return []
    return [build_of(github, commit, newer.version) for commit in commits]


def build_of(github: GitHubReader, commit: str, version: str, event: str = "push") -> Build:
    package = Package(f"iree-commit-{commit}", partial(_install, github, commit, event))
    return Build(IREE.name, commit[:10], version, None, package, package, commit, is_release=False)


def artifact_of(github: GitHubReader, commit: str, event: str = "push") -> int | None:
    """By default only from a push to the repository itself: a pull request's run could hold anything."""
    runs = github.get("actions/runs", _Runs, head_sha=commit, event=event) or _Runs([])
    for run in (run for run in runs.workflow_runs if run.path.startswith(WORKFLOW)):
        found = github.get(f"actions/runs/{run.id}/artifacts", _Artifacts, name=ARTIFACT) or _Artifacts([])
        if kept := [artifact.id for artifact in found.artifacts if not artifact.expired]:
            return kept[0]
    return None


def _install(github: GitHubReader, commit: str, event: str, folder: Path) -> None:
    artifact = artifact_of(github, commit, event)
    if artifact is None:
        raise BuildUnavailable("it has no CI packages")
    try:
        with zipfile.ZipFile(github.download(f"actions/artifacts/{artifact}/zip")) as archive:
            names = [name for name in archive.namelist() if wheels.runs_here(name)]
            for name in names:
                wheels.unpack(io.BytesIO(archive.read(name)), folder)
    except zipfile.BadZipFile as error:
        raise InfrastructureError(f"The CI packages of {commit[:10]} are damaged: {error}") from None
    if not names:
        raise BuildUnavailable("its CI packages are for another platform")
