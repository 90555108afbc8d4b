"""Copies a repository's backlog into the database, a hundred items to a request.

What is held is kept current from the two listings of recent changes. A selection seen for the first
time adds its older issues and their comments. Every page moves a cursor, so a scan resumes anywhere.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice

import msgspec
from msgspec.structs import replace
from sqlalchemy import Engine

from bot.config import Settings
from bot.github.api import Page, RepoApi
from bot.github.model import Comment, Issue, Writing
from bot.github.threads import Conversation
from bot.github.transport import RateLimited, Refused
from bot.scan.model import Group, Row, Selection
from db import repositories, verdicts
from db.backlog import Backlog, StoredComment
from db.blobs import pack, unpack
from db.cursors import Cursor
from db.erasure import erase
from reproducers.model import InfrastructureError, Thread

log = logging.getLogger(__name__)

BEGINNING = datetime(2008, 1, 1, tzinfo=UTC)


def patiently[T](action: Callable[[], T]) -> T:
    """Waits out rate limits, however long."""
    while True:
        try:
            return action()
        except RateLimited as limit:
            log.warning("%s Waiting; an interrupted scan resumes where it was.", limit)
            time.sleep(limit.seconds)


class Mirror:
    def __init__(self, settings: Settings, engine: Engine, name: str, selection: Selection) -> None:
        self._repo = repo = patiently(RepoApi(settings, name).repository)
        repositories.remember(engine, repo.id, repo.full_name, repo.private, name)
        self._api = RepoApi(settings, repo.full_name)
        self._engine, self._selection, self._backlog = engine, selection, Backlog(engine, repo.id)

    def update(self) -> None:
        issues, comments = self._cursor("issues"), self._cursor("comments")
        if comments.get() is None:
            comments.set(issues.set(self._api.last_activity() or BEGINNING))
        name = msgspec.json.encode(self._selection).decode()
        done = self._cursor(f"added {name}")
        if done.get() is None:
            self._add_issues(self._cursor(f"issues {name}"))
            self._add_comments(self._cursor(f"comments {name}"))
            done.set(datetime.now(UTC))
        _copy(self._api.issues_since(issues.start_at(BEGINNING)), self._put_changed_issues, issues)
        _copy(self._api.comments_since(comments.start_at(BEGINNING)), self._put_comments, comments)

    def threads(self) -> Iterator[Thread | Row]:
        """A Row names an issue whose comments could not be fetched."""
        for issue, blobs in self._selected():
            try:
                held = [unpack(blob, Comment) for blob in blobs]
                comments = held if len(held) == issue.comments else self._fetch_comments(issue)
            except (InfrastructureError, Refused) as error:
                if isinstance(error, Refused) and error.is_gone and self._is_visible():
                    erase(self._engine, self._key(issue))
                else:
                    yield Row(self._key(issue), Group.FAULT, str(error), issue.title)
                continue
            yield Conversation(self._repo, issue, comments).thread()

    def _is_visible(self) -> bool:
        """A token that loses sight of the repository gets 404 for every issue, and none of them is gone."""
        try:
            return bool(patiently(self._api.repository))
        except InfrastructureError, Refused:
            return False

    def _add_issues(self, cursor: Cursor) -> None:
        selection = self._selection
        since = cursor.start_at(selection.since or BEGINNING)
        _copy(
            self._api.issues_since(since, selection.state, ",".join(selection.labels)),
            self._put_issues,
            cursor,
        )

    def _add_comments(self, cursor: Cursor) -> None:
        """From the repository's listing, while that is cheaper than a request for each issue.

        It is not when one label's issues are a small part of a busy repository.
        """
        wanting, oldest = 0, datetime.now(UTC)
        for issue, blobs in self._selected():
            if len(blobs) < issue.comments:
                wanting, oldest = wanting + 1, min(oldest, issue.created_at)
        for page in islice(self._api.comments_since(cursor.get() or oldest), wanting if wanting > 1 else 0):
            _copy([page], self._put_comments, cursor)
            if page.pages_left >= wanting:
                return

    def _fetch_comments(self, issue: Issue) -> list[Comment]:
        """For an issue whose count is off: comments were deleted, or are older than the listings read."""
        comments = patiently(lambda: self._api.comments(issue.number))
        self._backlog.drop_comments(issue.number)
        self._put_comments(comments)
        self._put_issues([replace(issue, comments=len(comments))])
        return comments

    def _selected(self) -> Iterator[tuple[Issue, list[bytes]]]:
        for blob, comments in self._backlog:
            issue = unpack(blob, Issue)
            if self._selection.admits(
                issue.is_open, (label.name for label in issue.labels), issue.created_at
            ):
                yield issue, comments

    def _put_changed_issues(self, issues: list[Issue]) -> None:
        self._put_issues(issues)
        for issue in issues:  # One that was closed may no longer be selected.
            verdicts.set_open(self._engine, self._key(issue), issue.is_open)

    def _put_issues(self, issues: list[Issue]) -> None:
        self._backlog.put_issues({issue.number: pack(issue) for issue in issues if not issue.is_pull_request})

    def _put_comments(self, comments: list[Comment]) -> None:
        self._backlog.put_comments([StoredComment(c.id, c.issue_number, pack(c)) for c in comments])

    def _cursor(self, name: str) -> Cursor:
        return Cursor(self._engine, self._repo.id, f"scan {name}")

    def _key(self, issue: Issue) -> str:
        return f"{self._repo.full_name}#{issue.number}"


def _copy[W: Writing](pages: Iterable[Page[W]], store: Callable[[list[W]], None], cursor: Cursor) -> None:
    for page in pages:
        if page.items:
            store(page.items)
            cursor.set(page.items[-1].updated_at)
