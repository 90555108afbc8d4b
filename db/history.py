"""How issues stood at a moment in the past."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select

from db.blobs import unpack
from db.schema.results import issues, standings, verdicts
from db.scope import Scope
from reproducers.model import Verdict

NEWEST_FIRST = (issues.c.created_at.desc().nulls_first(), issues.c.id.desc())


class Standing(NamedTuple):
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


class Case(NamedTuple):
    """An issue with one of its verdicts."""

    key: str
    title: str
    created_at: datetime | None
    verdict: Verdict


def standings_across(
    connection: Connection, scope: Scope, start: datetime, end: datetime
) -> tuple[dict[int, Standing], dict[int, Standing]]:
    """The standings at `start` and at `end`, by issue, with the issues filed last first."""
    columns = ((standings if name in standings.c else issues).c[name] for name in Standing._fields)
    query = (
        select(_holds_at(start), _holds_at(end), *columns)
        .join_from(standings, issues)
        .where(scope.condition(), _holds_at(start) | _holds_at(end))
        .order_by(*NEWEST_FIRST)
    )
    before, after = {}, {}
    for held_before, held_after, *facts in connection.execute(query).all():
        standing = Standing._make(facts)
        if held_before:
            before[standing.issue_id] = standing
        if held_after:
            after[standing.issue_id] = standing
    return before, after


def status_counts(connection: Connection, scope: Scope, moments: Sequence[datetime]) -> list[Counter[str]]:
    """How many issues had each status at each of the moments."""
    counts = (func.count(case((_holds_at(moment), 1))) for moment in moments)
    query = select(standings.c.status, *counts).join_from(standings, issues).where(scope.condition())
    rows = connection.execute(query.group_by(standings.c.status)).all()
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
    return (standings.c.since < moment) & (standings.c.until.is_(None) | (standings.c.until >= moment))
