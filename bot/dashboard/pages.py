"""What each page shows. Every query is limited to the reader's scope."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Engine

from bot.weekly.build import build
from bot.weekly.matrix import matrices
from bot.weekly.model import WeeklyReport
from bot.weekly.week import Week
from db import browse, reports, verdicts
from db.blobs import unpack
from db.history import Case
from db.runs import StoredRuns
from db.scope import Scope
from reproducers.model import InputError, Status, Thread, Verdict

PAGE_SIZE = 40
STATES = {"": None, "open": True, "closed": False}

Content = dict[str, object]


class NotFound(Exception):
    """Also for what is private, so that nobody learns that it exists."""


@dataclass(frozen=True)
class Visit:
    engine: Engine
    scope: Scope
    query: Mapping[str, str]
    now: datetime

    @property
    def chosen(self) -> Scope:
        return replace(self.scope, repo=self.query.get("repo", ""))

    @property
    def page(self) -> int:
        written = self.query.get("page") or "1"
        if not (written.isdecimal() and len(written) < 8 and int(written)):
            raise InputError("The page should be a number from 1.")
        return int(written)

    @property
    def rows(self) -> tuple[int, int]:
        return (self.page - 1) * PAGE_SIZE, PAGE_SIZE

    @property
    def filter(self) -> browse.Filter:
        status, state = (self.query.get(name, "").lower() for name in ("status", "state"))
        if status not in ("", *Status):
            raise InputError(f"The status should be one of {', '.join(Status)}.")
        if state not in STATES:
            raise InputError("The state should be open or closed.")
        category, text = self.query.get("class", ""), self.query.get("q", "")
        return browse.Filter(self.chosen, status, category, is_open=STATES[state], text=text[:200])


def overview(visit: Visit) -> Content:
    week = Week.parse(visit.query.get("week") or "current", visit.now)
    published = _published(visit, week)
    with visit.engine.connect() as connection:
        repos = browse.repos(connection, visit.scope)
    return {
        "report": published or build(visit.engine, week, visit.chosen, visit.now),
        "is_published": published is not None,
        "week": week,
        "repos": repos,
    }


def issues(visit: Visit) -> Content:
    return _listing(visit, visit.filter) | _choices(visit)


def issue(visit: Visit) -> Content:
    key, thread, verdict = _stored(visit)
    with visit.engine.connect() as connection:
        visible = browse.visible(connection, visit.scope, [other.key for other in verdict.duplicates])
        changes = browse.status_changes(connection, key)
    duplicates = tuple(other for other in verdict.duplicates if other.key in visible)
    return {
        "key": key,
        "thread": thread,
        "verdict": replace(verdict, duplicates=duplicates),
        "changes": changes,
        "matrices": matrices([Case(key, thread.title, None, verdict)]),
    }


def log(visit: Visit) -> Content:
    """A run is reached through its issue, which decides who may read it."""
    key, _, verdict = _stored(visit)
    for seen in verdict.timeline:
        if seen.build == visit.query.get("build") and (run := StoredRuns(visit.engine).get(seen.run_key)):
            return {"key": key, "seen": seen, "run": run}
    raise NotFound("No run of that issue on that build is stored.")


def signatures(visit: Visit) -> Content:
    with visit.engine.connect() as connection:
        total, found = browse.list_signatures(connection, visit.filter, *visit.rows)
    return {"signatures": found} | _paging(visit, total) | _choices(visit)


def signature(visit: Visit) -> Content:
    wanted = browse.Filter(visit.scope, signature_id=visit.query.get("id", ""))
    with visit.engine.connect() as connection:
        _, newest = browse.list_issues(connection, wanted, 0, 1)
    if not wanted.signature_id or not newest:
        raise NotFound("No issue has that signature, or only private ones do.")
    return {"signature": newest[0].case.verdict.signature} | _listing(visit, wanted)


def _stored(visit: Visit) -> tuple[str, Thread, Verdict]:
    key = visit.query.get("key", "")
    with visit.engine.connect() as connection:
        is_visible = browse.visible(connection, visit.scope, [key])
    if not (stored := is_visible and verdicts.load(visit.engine, key)):
        raise NotFound("No such issue is stored, or it is private.")
    return key, *stored


def _published(visit: Visit, week: Week) -> WeeklyReport | None:
    """It may have gone to a private repository, or cover one that has turned private since."""
    publication = None if visit.chosen.repo else reports.first_posted(visit.engine, str(week))
    if publication is None:
        return None
    report = unpack(publication.report, WeeklyReport)
    with visit.engine.connect() as connection:
        return report if visit.scope.private or browse.public_repos(connection) >= set(report.repos) else None


def _listing(visit: Visit, wanted: browse.Filter) -> Content:
    with visit.engine.connect() as connection:
        total, listed = browse.list_issues(connection, wanted, *visit.rows)
    return {"listed": listed, "matrices": matrices(row.case for row in listed)} | _paging(visit, total)


def _paging(visit: Visit, total: int) -> Content:
    return {"total": total, "page": visit.page, "pages": -(-total // PAGE_SIZE)}


def _choices(visit: Visit) -> Content:
    with visit.engine.connect() as connection:
        return {
            "statuses": list(Status),
            "classes": browse.categories(connection, visit.scope),
            "repos": browse.repos(connection, visit.scope),
        }
