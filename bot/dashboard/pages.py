"""What each page shows. Every query is limited to the reader's scope."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Engine

from bot import lists
from bot.config import Settings
from bot.dashboard import downloads
from bot.jobs.failures import failed_jobs
from bot.weekly.build import build
from bot.weekly.matrix import matrices
from bot.weekly.model import WeeklyReport
from bot.weekly.week import Week
from db import browse, history, reports, verdicts
from db.blobs import unpack
from db.history import Case
from db.runs import StoredRuns
from db.scope import Scope
from reproducers.export.shell import command_of, printed_ir
from reproducers.model import InputError, IssueRef, Status, Thread, Verdict

PAGE_SIZE = 40
STATES = {"": None, "open": True, "closed": False}
LISTS = {topic.id: topic for topic in lists.ACTIONS}

Content = dict[str, object]


class NotFound(Exception):
    """Also for what is private, so that nobody learns that it exists."""


@dataclass(frozen=True)
class Visit:
    engine: Engine
    settings: Settings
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
        return browse.Filter(self.chosen, status, category, "", STATES[state], text[:200], self._listed())

    def _listed(self) -> list[int] | None:
        """The issues on the chosen list of the weekly report, if one was chosen."""
        if not (name := self.query.get("list", "").lower()):
            return None
        if name not in LISTS:
            raise InputError(f"The list should be one of {', '.join(LISTS)}.")
        with self.engine.connect() as connection:
            periods = history.current_periods(connection, self.scope)
        return [issue.issue_id for issue in lists.members(LISTS[name], periods)]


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
        "absence": _absence(visit, repos),
    }


def issues(visit: Visit) -> Content:
    return _listing(visit, visit.filter) | _choices(visit)


def issue(visit: Visit) -> Content:
    key, thread, verdict = _stored(visit)
    with visit.engine.connect() as connection:
        visible = browse.visible(connection, visit.scope, [other.key for other in verdict.duplicates])
        later = browse.named_as_duplicate_by(connection, visit.scope, key, PAGE_SIZE)
        changes = browse.status_changes(connection, key)
    duplicates = tuple(other for other in verdict.duplicates if other.key in visible)
    duplicates += tuple(other for other in later if other.key not in visible)
    return {
        "key": key,
        "thread": thread,
        "verdict": replace(verdict, duplicates=duplicates),
        "changes": changes,
        "offer": downloads.offer(visit.engine, key, verdict, visit.query.get("build", "")),
        "matrices": matrices([Case(key, thread.title, None, verdict)]),
    }


def log(visit: Visit) -> Content:
    """A run is reached through its issue, which decides who may read it."""
    key, _, verdict = _stored(visit)
    for seen in verdict.timeline:
        if seen.build == visit.query.get("build") and (run := StoredRuns(visit.engine).peek(seen.run_key)):
            offer = downloads.offer(visit.engine, key, verdict, seen.build)
            shown = {"offer": offer, "command": command_of(run), "output": printed_ir(run)}
            return {"key": key, "seen": seen, "run": run, **shown}
    raise NotFound("No run of that issue on that build is stored.")


def download(visit: Visit) -> tuple[str, bytes]:
    """A file's name and its content."""
    key, _, verdict = _stored(visit)
    offer = downloads.offer(visit.engine, key, verdict, visit.query.get("build", ""))
    if offer is None:
        raise NotFound("No reproducer of that issue is stored for that build.")
    name = re.sub(r"[^A-Za-z0-9.+]+", "-", f"{key.rpartition('/')[2][-80:]} {offer.build}").strip("-.")
    return f"{name}.zip", downloads.archive(visit.engine, key, verdict, offer.build, name)


def jobs(visit: Visit) -> Content:
    """An error can quote anything that the bot handles, so it is shown only with the password."""
    failed = failed_jobs(visit.settings)
    if not visit.scope.private:
        with visit.engine.connect() as connection:
            public = {repo.lower() for repo in browse.public_repos(connection)}
        named = ((job, IssueRef.parse(job.key)) for job in failed)
        failed = [replace(job, error="") for job, issue in named if issue and issue.repo.lower() in public]
    return {"jobs": failed}


def signatures(visit: Visit) -> Content:
    wanted = visit.filter
    with visit.engine.connect() as connection:
        total, found = browse.list_signatures(connection, wanted, *visit.rows)
    return {"signatures": found} | _paging(visit, total) | _choices(visit)


def signature(visit: Visit) -> Content:
    wanted = browse.Filter(visit.scope, signature_id=visit.query.get("id", ""))
    with visit.engine.connect() as connection:
        _, newest = browse.list_issues(connection, wanted, 0, 1)
    if not wanted.signature_id or not newest:
        raise NotFound("No issue has that signature, or only private ones do.")
    return {"signature": newest[0].case.verdict.signature} | _listing(visit, wanted)


def _stored(visit: Visit) -> tuple[str, Thread, Verdict]:
    with visit.engine.connect() as connection:
        keys = browse.keys_for(connection, visit.scope, visit.query.get("key", ""))
    if len(keys) > 1:
        raise InputError(f"That can be {' or '.join(keys[:PAGE_SIZE])}. Give one of them.")
    if not (stored := keys and verdicts.load(visit.engine, keys[0])):
        raise NotFound("No such issue is stored, or it is private.")
    return keys[0], *stored


def _absence(visit: Visit, repos: list[str]) -> str:
    """Why there is nothing at all to show, which must not look like a quiet week."""
    unless = "" if visit.scope.private else " that you may see"
    if not repos:
        return f"No issue{unless} is stored yet. `triage scan` reads a backlog, and webhooks add new issues."
    if visit.chosen.repo and visit.chosen.repo.lower() not in map(str.lower, repos):
        return f"No issue{unless} is stored for the repository {visit.chosen.repo}."
    return ""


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
        classes, repos = browse.categories(connection, visit.scope), browse.repos(connection, visit.scope)
    choices = {"status": list(Status), "list": list(LISTS), "class": classes, "repo": repos}
    return {"choices": choices, "absence": _absence(visit, repos)}
