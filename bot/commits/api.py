"""History from GitHub's API: every commit's message, and the diffs of the likeliest."""

from dataclasses import replace
from datetime import datetime

import msgspec

from bot.config import Settings
from bot.github.client import PAGE_SIZE, connect
from bot.github.transport import send
from reproducers.model import Edge
from reproducers.suspects.clues import Clues
from reproducers.suspects.commit import MAX_COMMITS, Change, Commit
from reproducers.suspects.ranking import Ranked, rank

# Each costs a request, and a client that is not signed in has 60 an hour.
DIFFS_SIGNED_IN = 25
DIFFS_ANONYMOUS = 5


class _Signed(msgspec.Struct):
    date: datetime


class _Details(msgspec.Struct):
    message: str
    committer: _Signed


class _File(msgspec.Struct):
    filename: str
    patch: str = ""


class _Commit(msgspec.Struct):
    sha: str
    commit: _Details
    files: list[_File] = []


class _Comparison(msgspec.Struct):
    total_commits: int
    commits: list[_Commit]


def ranked_through_api(settings: Settings, edge: Edge, clues: Clues, is_fix: bool) -> list[Ranked]:
    client = connect(settings, settings.repo or edge.repo)
    base = f"/repos/{edge.repo}"
    commits: list[Commit] = []
    for page in range(1, MAX_COMMITS // PAGE_SIZE + 1):
        query = {"per_page": PAGE_SIZE, "page": page}
        reply = send(client, settings.github, "GET", f"{base}/compare/{'...'.join(edge.commits)}", query)
        comparison = reply.parse(_Comparison)
        if comparison.total_commits > MAX_COMMITS:
            return []
        commits += map(_plain, comparison.commits)
        if len(commits) >= comparison.total_commits or not comparison.commits:
            break

    def with_changes(commit: Commit) -> Commit:
        files = send(client, settings.github, "GET", f"{base}/commits/{commit.sha}").parse(_Commit).files
        return replace(commit, changes=tuple(Change(file.filename, file.patch) for file in files))

    diffs = DIFFS_SIGNED_IN if client.requester.auth else DIFFS_ANONYMOUS
    likeliest = [entry.commit for entry in rank(commits, clues, (), is_fix)]
    return rank([*map(with_changes, likeliest[:diffs]), *likeliest[diffs:]], clues, (), is_fix)


def _plain(listed: _Commit) -> Commit:
    title, _, body = listed.commit.message.partition("\n")
    return Commit(listed.sha, title, body, listed.commit.committer.date)
