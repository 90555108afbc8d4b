"""What the dashboard lists: issues and signatures as they stand now."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, bindparam, case, func, select

from db.blobs import unpack
from db.history import NEWEST_FIRST, Case
from db.schema.results import issues, status_periods, verdicts
from db.scope import Scope
from reproducers.model import Duplicate, IssueRef, Status, Verdict

_CURRENT = issues.join(
    status_periods, (status_periods.c.issue_id == issues.c.id) & status_periods.c.until.is_(None)
)


@dataclass(frozen=True)
class Filter:
    """An empty field lets everything through."""

    scope: Scope
    status: str = ""
    category: str = ""
    signature_id: str = ""
    is_open: bool | None = None
    text: str = ""  # An issue's key or address, or words that are all in the key, title or signature.
    issue_ids: Collection[int] | None = None

    def condition(self) -> ColumnElement[bool]:
        wanted = {"status": self.status, "category": self.category, "signature_id": self.signature_id}
        conditions = [status_periods.c[name] == value for name, value in wanted.items() if value]
        if self.is_open is not None:
            conditions.append(status_periods.c.is_open == self.is_open)
        if self.issue_ids is not None:  # Written out, since there can be more than a statement may bind.
            conditions.append(issues.c.id.in_(bindparam(None, list(self.issue_ids), literal_execute=True)))
        if named := IssueRef.parse(self.text):
            conditions.append(func.lower(issues.c.key) == named.key.lower())
        else:
            words = issues.c.key + " " + issues.c.title + " " + status_periods.c.signature_title
            conditions += [words.icontains(word, autoescape=True) for word in self.text.split()]
        return and_(self.scope.condition(), *conditions)


class Listed(NamedTuple):
    case: Case
    is_open: bool


class SignatureCount(NamedTuple):
    id: str
    title: str
    category: str
    component: str
    issues: int
    failing: int


def list_issues(connection: Connection, wanted: Filter, start: int, count: int) -> tuple[int, list[Listed]]:
    """How many match, and some of them, with the issues filed last first."""
    matches = select(issues.c.id).select_from(_CURRENT).where(wanted.condition())
    page = matches.order_by(*NEWEST_FIRST).offset(start).limit(count)
    rows = connection.execute(
        select(issues.c.key, issues.c.title, issues.c.created_at, issues.c.is_open, verdicts.c.verdict)
        .join_from(issues, verdicts, verdicts.c.id == issues.c.verdict_id)
        .where(issues.c.id.in_(page.correlate(None)))
        .order_by(*NEWEST_FIRST)
    ).all()
    listed = [Listed(Case(*row[:3], unpack(row.verdict, Verdict)), row.is_open) for row in rows]
    return connection.execute(matches.with_only_columns(func.count())).scalar_one(), listed


def list_signatures(
    connection: Connection, wanted: Filter, start: int, count: int
) -> tuple[int, list[SignatureCount]]:
    """How many there are among the matching issues, and some of them, with the most failing first."""
    words = (func.min(status_periods.c[name]) for name in ("signature_title", "category", "component"))
    failing = func.count(case((status_periods.c.status == Status.REPRODUCES, 1)))
    rows = connection.execute(
        select(status_periods.c.signature_id, *words, func.count(), failing, func.count().over())
        .select_from(_CURRENT)
        .where(wanted.condition(), status_periods.c.signature_id != "")
        .group_by(status_periods.c.signature_id)
        .order_by(failing.desc(), func.count().desc(), status_periods.c.signature_id)
        .offset(start)
        .limit(count)
    ).all()
    return rows[0][-1] if rows else 0, [SignatureCount._make(row[:-1]) for row in rows]


def repos(connection: Connection, scope: Scope) -> list[str]:
    query = select(issues.c.repo).where(scope.condition()).distinct()
    return sorted(connection.scalars(query))


def categories(connection: Connection, scope: Scope) -> list[str]:
    query = select(status_periods.c.category).select_from(_CURRENT).where(scope.condition()).distinct()
    return sorted(filter(None, connection.scalars(query)))


def public_repos(connection: Connection) -> set[str]:
    """Those of which nothing is private."""
    query = select(issues.c.repo).where(~issues.c.is_private)
    return set(connection.scalars(query.except_(select(issues.c.repo).where(issues.c.is_private))))


def visible(connection: Connection, scope: Scope, keys: Collection[str]) -> set[str]:
    return set(connection.scalars(select(issues.c.key).where(scope.condition(), issues.c.key.in_(keys))))


def keys_for(connection: Connection, scope: Scope, written: str) -> list[str]:
    """The visible issues that a key, an address or a bare number can mean."""
    if visible(connection, scope, [written]):
        return [written]
    if number := re.fullmatch(r"#?([0-9]{1,9})", written):
        is_meant = issues.c.number == int(number[1])
    elif named := IssueRef.parse(written):
        is_meant = func.lower(issues.c.key) == named.key.lower()
    else:
        return []
    return sorted(connection.scalars(select(issues.c.key).where(scope.condition(), is_meant)))


def named_as_duplicate_by(connection: Connection, scope: Scope, key: str, count: int) -> list[Duplicate]:
    """A verdict names only the duplicates that were stored before it. These are the ones that came after."""
    lines = "\n" + status_periods.c.duplicates + "\n"
    rows = connection.execute(
        select(issues.c.key, issues.c.title, verdicts.c.verdict)
        .select_from(_CURRENT.join(verdicts, verdicts.c.id == issues.c.verdict_id))
        .where(scope.condition(), lines.contains(f"\n{key}\n", autoescape=True))
        .order_by(*NEWEST_FIRST)
        .limit(count)
    )
    return [
        Duplicate(row.key, row.title, duplicate.evidence)
        for row in rows
        for duplicate in unpack(row.verdict, Verdict).duplicates
        if duplicate.key == key
    ]


def status_changes(connection: Connection, key: str) -> list[tuple[datetime, str]]:
    """Oldest first."""
    query = select(status_periods.c.since, status_periods.c.status).join_from(status_periods, issues)
    rows = connection.execute(query.where(issues.c.key == key).order_by(status_periods.c.id)).all()
    return [(at, status) for n, (at, status) in enumerate(rows) if not n or status != rows[n - 1].status]
