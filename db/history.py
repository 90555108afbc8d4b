"""How issues stood at a moment in the past."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select

from db.blobs import unpack
from db.schema.results import issues, status_periods, verdicts
from db.scope import Scope
from db.status_periods import summarize
from reproducers.model import Thread, Verdict

NEWEST_FIRST = (issues.c.created_at.desc().nulls_first(), issues.c.id.desc())


class StatusPeriod(NamedTuple):
    issue_id: int
    key: str
    is_pull_request: bool
    is_open: bool
    status: str
    reason: str
    is_closable: bool
    is_regression: bool
    came_back: bool
    category: str
    component: str
    unknown_syntax: str
    gaps: str
    duplicates: str
    has_problem: bool
    asks: str


_PERIOD = [(status_periods if name in status_periods.c else issues).c[name] for name in StatusPeriod._fields]


class Case(NamedTuple):
    """An issue with one of its verdicts."""

    key: str
    title: str
    created_at: datetime | None
    verdict: Verdict


def period_of(thread: Thread, verdict: Verdict) -> StatusPeriod:
    """The facts of a verdict that need not be stored."""
    own = {
        "issue_id": 0,
        "key": thread.key,
        "is_pull_request": thread.is_pull_request,
        "is_open": thread.is_open,
    }
    facts = summarize(verdict) | own
    return StatusPeriod._make(facts[name] for name in StatusPeriod._fields)


def periods_across(
    connection: Connection, scope: Scope, start: datetime, end: datetime
) -> tuple[dict[int, StatusPeriod], dict[int, StatusPeriod]]:
    """The periods that held at `start` and at `end`, by issue, with the issues filed last first."""
    query = (
        select(_holds_at(start), _holds_at(end), *_PERIOD)
        .join_from(status_periods, issues)
        .where(scope.condition(), _holds_at(start) | _holds_at(end))
        .order_by(*NEWEST_FIRST)
    )
    before, after = {}, {}
    for held_before, held_after, *facts in connection.execute(query).all():
        period = StatusPeriod._make(facts)
        if held_before:
            before[period.issue_id] = period
        if held_after:
            after[period.issue_id] = period
    return before, after


def current_periods(connection: Connection, scope: Scope) -> list[StatusPeriod]:
    query = select(*_PERIOD).join_from(status_periods, issues).where(status_periods.c.until.is_(None))
    return list(map(StatusPeriod._make, connection.execute(query.where(scope.condition()))))


def status_counts(connection: Connection, scope: Scope, moments: Sequence[datetime]) -> list[Counter[str]]:
    """How many issues had each status at each of the moments."""
    counts = (func.count(case((_holds_at(moment), 1))) for moment in moments)
    query = (
        select(status_periods.c.status, *counts).join_from(status_periods, issues).where(scope.condition())
    )
    rows = connection.execute(query.group_by(status_periods.c.status)).all()
    return [Counter({row[0]: row[column + 1] for row in rows}) for column in range(len(moments))]


def cases_at(connection: Connection, ids: Collection[int], moment: datetime) -> dict[int, Case]:
    earlier = verdicts.alias()
    newest = (
        select(func.max(earlier.c.id))
        .where(earlier.c.issue_id == issues.c.id, earlier.c.created_at < moment)
        .scalar_subquery()
    )
    query = (
        select(issues.c.id, issues.c.key, issues.c.title, issues.c.created_at, verdicts.c.verdict)
        .join_from(issues, verdicts, verdicts.c.id == newest)
        .where(issues.c.id.in_(ids))
    )
    return {
        row.id: Case(row.key, row.title, row.created_at, unpack(row.verdict, Verdict))
        for row in connection.execute(query)
    }


def _holds_at(moment: datetime) -> ColumnElement[bool]:
    """Just before it, so that Monday at midnight belongs to the new week."""
    return (status_periods.c.since < moment) & (
        status_periods.c.until.is_(None) | (status_periods.c.until >= moment)
    )
