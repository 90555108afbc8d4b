"""IREE's CI packages: one build for each commit, for as long as GitHub keeps the artifact."""

import io
import os
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bot.config import Settings
from reproducers.builds import wheels
from reproducers.builds.download import download
from reproducers.builds.model import Build, Gap, Package
from reproducers.model import Fault
from reproducers.running.lab import Lab
from reproducers.search.narrow import Between

REPO = "iree-org/iree"
WORKFLOW = "pkgci.yml"
ARTIFACT = "linux_x86_64_release_packages"
MOST_COMMITS = 250  # One page of a comparison, and about one release.


def commit_builds(settings: Settings) -> Between:
    """Artifacts need a token. Without one, or with GitHub out of reach, there are no such builds."""

    def between(lab: Lab, older: Build, newer: Build) -> Sequence[Build]:
        if lab.toolchain.repo != REPO or not (
            older.commit and newer.commit and os.environ.get("GITHUB_TOKEN")
        ):
            return []
        from github import GithubException
        from requests import RequestException

        from bot.github.client import connect

        try:
            comparison = connect(settings).get_repo(REPO).compare(older.commit, newer.commit)
            if comparison.status != "ahead" or comparison.total_commits > MOST_COMMITS:
                return []
            commits = [commit.sha for commit in comparison.commits if commit.sha != newer.commit]
            # They expire oldest first, so if the newest is gone, all are.
            if commits and not any(_artifact_url(settings, commit) for commit in commits[:-4:-1]):
                return []
        except (GithubException, RequestException):
            return []
        return [_build(settings, commit, newer.version) for commit in commits]

    return between


def _build(settings: Settings, commit: str, version: str) -> Build:
    package = Package(f"iree-commit-{commit}", partial(_install, settings, commit))
    return Build("iree", commit[:10], version, None, package, package, commit, is_release=False)


def _artifact_url(settings: Settings, commit: str) -> str:
    """Only from a push to the repository itself: a fork's run could hold anything."""
    from bot.github.client import connect

    workflow = connect(settings).withLazy(True).get_repo(REPO).get_workflow(WORKFLOW)
    for run in workflow.get_runs(head_sha=commit, event="push"):
        for artifact in run.get_artifacts():
            if artifact.name == ARTIFACT and not artifact.expired:
                return artifact.archive_download_url
    return ""


def _install(settings: Settings, commit: str, folder: Path) -> None:
    from github import GithubException
    from requests import RequestException

    try:
        url = _artifact_url(settings, commit)
    except (GithubException, RequestException) as error:
        raise Fault(f"Could not look up the CI packages of {commit[:10]}: {error}") from None
    if not url.startswith(f"{settings.github.api_url.rstrip('/')}/"):  # The token goes nowhere else.
        raise Gap("it has no CI packages")
    try:
        with zipfile.ZipFile(
            download(url, headers={"Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}"})
        ) as archive:
            names = [name for name in archive.namelist() if wheels.runs_here(name)]
            for name in names:
                wheels.unpack(io.BytesIO(archive.read(name)), folder)
    except zipfile.BadZipFile as error:
        raise Fault(f"The CI packages of {commit[:10]} are damaged: {error}") from None
    if not names:
        raise Gap("its CI packages are for another platform")
