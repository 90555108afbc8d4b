"""IREE's CI packages: one build for each commit, for as long as GitHub keeps the artifact."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.config import Settings
from bot.github.client import connect, token
from bot.github.transport import Refused, send
from reproducers.builds import wheels
from reproducers.builds.download import download
from reproducers.builds.model import Build, Gap, Package
from reproducers.model import Fault
from reproducers.running.lab import Lab

REPO = "iree-org/iree"
WORKFLOW = ".github/workflows/pkgci.yml"
ARTIFACT = "linux_x86_64_release_packages"
NEWEST_CHECKED = 3  # Artifacts expire oldest first, so when these are gone, all are.

T = TypeVar("T")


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


def builds_between(settings: Settings, lab: Lab, older: Build, newer: Build) -> Sequence[Build]:
    """Artifacts need a token. Without one, or when GitHub refuses, the range stays as it is."""
    if lab.toolchain.repo != REPO or not (older.commit and newer.commit and token()):
        return []
    try:
        comparison = _get(settings, f"compare/{older.commit}...{newer.commit}", _Comparison)
        commits = [commit.sha for commit in comparison.commits if commit.sha != newer.commit]
        is_whole = comparison.status == "ahead" and comparison.total_commits == len(comparison.commits)
        if not is_whole or not any(_artifact(settings, commit) for commit in commits[-NEWEST_CHECKED:]):
            return []
    except Refused:
        return []
    return [_build(settings, commit, newer.version) for commit in commits]


def _build(settings: Settings, commit: str, version: str) -> Build:
    package = Package(f"iree-commit-{commit}", partial(_install, settings, commit))
    return Build("iree", commit[:10], version, None, package, package, commit, is_release=False)


def _artifact(settings: Settings, commit: str) -> int | None:
    """Only from a push to the repository itself: a pull request's run could hold anything."""
    runs = _get(settings, "actions/runs", _Runs, head_sha=commit, event="push").workflow_runs
    for run in (run for run in runs if run.path.startswith(WORKFLOW)):
        found = _get(settings, f"actions/runs/{run.id}/artifacts", _Artifacts, name=ARTIFACT).artifacts
        if kept := [artifact.id for artifact in found if not artifact.expired]:
            return kept[0]
    return None


def _install(settings: Settings, commit: str, folder: Path) -> None:
    artifact = _artifact(settings, commit)
    if artifact is None:
        raise Gap("it has no CI packages")
    url = f"{settings.github.api_url.rstrip('/')}/repos/{REPO}/actions/artifacts/{artifact}/zip"
    try:
        with zipfile.ZipFile(download(url, headers={"Authorization": f"Bearer {token()}"})) as archive:
            names = [name for name in archive.namelist() if wheels.runs_here(name)]
            for name in names:
                wheels.unpack(io.BytesIO(archive.read(name)), folder)
    except zipfile.BadZipFile as error:
        raise Fault(f"The CI packages of {commit[:10]} are damaged: {error}") from None
    if not names:
        raise Gap("its CI packages are for another platform")


def _get(settings: Settings, path: str, kind: type[T], **query: str) -> T:
    client = connect(settings, settings.repo or REPO)
    return send(client, settings.github, "GET", f"/repos/{REPO}/{path}", query).parse(kind)
