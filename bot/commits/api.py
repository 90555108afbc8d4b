"""History from GitHub's API: the messages of a range's commits, or of those that change likely files."""

from dataclasses import replace
from datetime import datetime
from typing import Protocol

import msgspec

from bot.config import Settings
from bot.github.client import PAGE_SIZE, is_signed_in
from bot.github.reader import RepoReader
from reproducers.model import Edge
from reproducers.suspects.clues import Clues
from reproducers.suspects.commit import MAX_COMMITS, Change, Commit
from reproducers.suspects.paths import likeliest_paths
from reproducers.suspects.ranking import Ranked, rank
from rules.toolchains import TOOLCHAINS

# Each costs a request, and a client that is not signed in has 60 an hour.
DIFFS_SIGNED_IN = 25
DIFFS_ANONYMOUS = 5
PATHS_ASKED = 8  # With the comparison and the list of files, that makes ten requests.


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
    merge_base_commit: _Commit | None = None


class _Entry(msgspec.Struct):
    path: str


class _Tree(msgspec.Struct):
    tree: list[_Entry]


class Get(Protocol):
    def __call__[T](self, path: str, kind: type[T], /, **query: str | int) -> T:
        """GitHub's answer for a path below the repository."""


def ranked_through_api(settings: Settings, edge: Edge, clues: Clues, is_fix: bool) -> list[Ranked]:
    github = RepoReader(settings, edge.repo)

    def get[T](path: str, kind: type[T], /, **query: str | int) -> T:
        return github.read(path, **query).parse(kind)

    commits: list[Commit] = []
    for page in range(1, MAX_COMMITS // PAGE_SIZE + 1):
        comparison = get(f"compare/{'...'.join(edge.commits)}", _Comparison, per_page=PAGE_SIZE, page=page)
        if comparison.total_commits > MAX_COMMITS:
            base = comparison.merge_base_commit
            return ranked_by_paths(get, edge, _plain(base).date, clues, is_fix) if base else []
        commits += map(_plain, comparison.commits)
        if len(commits) >= comparison.total_commits or not comparison.commits:
            break

    def with_changes(commit: Commit) -> Commit:
        files = get(f"commits/{commit.sha}", _Commit).files
        return replace(commit, changes=tuple(Change(file.filename, file.patch) for file in files))

    diffs = DIFFS_SIGNED_IN if is_signed_in(settings) else DIFFS_ANONYMOUS
    likeliest = [entry.commit for entry in rank(commits, clues, (), is_fix)]
    return rank([*map(with_changes, likeliest[:diffs]), *likeliest[diffs:]], clues, (), is_fix)


def ranked_by_paths(get: Get, edge: Edge, parted: datetime, clues: Clues, is_fix: bool) -> list[Ranked]:
    """For a long range: only the commits of the files that the report points at.

    `parted` is the date of the last commit that both ends have. The files are those of the failing end.
    """
    root = next((each.source_folder for each in TOOLCHAINS.values() if edge.repo in each.repos), "")
    failing = edge.commits[0] if is_fix else edge.commits[1]
    tree = get(f"git/trees/{failing}:{root}" if root else f"git/trees/{failing}", _Tree, recursive=1).tree
    paths = likeliest_paths([f"{root}/{entry.path}".lstrip("/") for entry in tree], clues, PATHS_ASKED)
    commits: dict[str, Commit] = {}
    for path in paths:
        query = {"sha": edge.commits[1], "path": path, "since": parted.isoformat()}
        for commit in map(_plain, get("commits", list[_Commit], per_page=PAGE_SIZE, **query)):
            known = commits.get(commit.sha, commit)
            commits[commit.sha] = replace(known, changes=(*known.changes, Change(path)))
    return rank([commit for commit in commits.values() if commit.date > parted], clues, (), is_fix, paths)


def _plain(listed: _Commit) -> Commit:
    title, _, body = listed.commit.message.partition("\n")
    return Commit(listed.sha, title, body, listed.commit.committer.date)
