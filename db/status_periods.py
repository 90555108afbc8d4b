"""Keeps the periods in which an issue stood a certain way: the few facts of a verdict that reports count."""

from datetime import datetime

from sqlalchemy import Connection, select

from db.schema.results import status_periods
from reproducers.model import Verdict

_FACTS = [column for column in status_periods.c if column.name not in ("id", "issue_id", "since", "until")]


def summarize(verdict: Verdict) -> dict[str, str | bool]:
    signature = verdict.signature
    texts = {
        "status": verdict.status,
        "reason": verdict.reason or "",
        "signature_id": signature.id if signature else "",
        "signature_title": signature.title if signature else "",
        "category": signature.category if signature else "",
        "component": signature.component if signature else "",
        "asks": "\n".join(verdict.asks),
        "unknown_syntax": verdict.unknown_syntax,
        "gaps": "\n".join(f"{verdict.toolchain} {build}" for build in verdict.gaps),
        "duplicates": "\n".join(duplicate.key for duplicate in verdict.duplicates),
    }
    return {
        **{name: text.replace("\0", "") for name, text in texts.items()},  # PostgreSQL refuses NUL.
        "is_closable": verdict.closable,
        "is_regression": bool(verdict.live and verdict.live.introduced),
        "has_problem": verdict.has_problem,
        "came_back": verdict.came_back,
    }


def record(connection: Connection, issue_id: int, now: datetime, **facts: str | bool) -> None:
    """Starts a new period if `facts` differ from the last. The caller has locked the issue's row."""
    is_current = (status_periods.c.issue_id == issue_id) & status_periods.c.until.is_(None)
    if (
        current := connection.execute(select(status_periods.c.since, *_FACTS).where(is_current))
        .mappings()
        .first()
    ):
        if all(current[name] == value for name, value in facts.items()):
            return
        now = max(now, current["since"])  # Workers' clocks differ, and periods must not overlap.
        facts = {column.name: current[column.name] for column in _FACTS} | facts
        connection.execute(status_periods.update().where(is_current).values(until=now))
    connection.execute(status_periods.insert(), {"issue_id": issue_id, "since": now, **facts})
