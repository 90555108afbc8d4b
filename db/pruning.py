"""Keeps the database small, by deleting what no page, report or recheck will read again."""

from datetime import UTC, datetime, timedelta

import msgspec
from sqlalchemy import Connection, Engine, exists, select

from db import contents
from db.blobs import unpack
from db.schema.results import issues, run_uses, runs, verdicts, what_ifs

KEEP_UNUSED_RUNS = timedelta(days=3)  # The runs that a nightly recheck needs outlast a weekend without one.
KEEP_REPEATED_VERDICTS = timedelta(weeks=2)  # The report on last week names that week's builds.


class _Seen(msgspec.Struct):
    run_key: str = ""


class _Citations(msgspec.Struct):
    """All that is read of a verdict here."""

    timeline: tuple[_Seen, ...] = ()


def prune(engine: Engine, now: datetime | None = None) -> int:
    """Deletes the runs that no verdict cites and no triage has used lately, and the old verdicts that only
    repeat the one before them. Returns how many runs went. It is safe while workers are running."""
    now = now or datetime.now(UTC)
    cutoff = now - KEEP_UNUSED_RUNS
    is_used = exists().where(run_uses.c.run_key == runs.c.key, run_uses.c.used_at >= cutoff)
    is_stale = (runs.c.created_at < cutoff) & ~is_used
    is_standing = exists().where(issues.c.id == verdicts.c.issue_id, issues.c.verdict_id == verdicts.c.id)
    is_old_repeat = verdicts.c.is_repeat & (verdicts.c.created_at < now - KEEP_REPEATED_VERDICTS)
    with engine.connect() as connection:
        stale = set(connection.scalars(select(runs.c.key).where(is_stale))) - cited_runs(connection)
    count = 0
    for batch in contents.batches(sorted(stale)):  # Short transactions, so that no triage waits long.
        with engine.begin() as connection:
            count += connection.execute(runs.delete().where(runs.c.key.in_(batch), is_stale)).rowcount
    with engine.begin() as connection:
        connection.execute(verdicts.delete().where(is_old_repeat, ~is_standing))
    with engine.begin() as connection:
        contents.sweep(connection)
    return count


def cited_runs(connection: Connection) -> set[str]:
    """Those whose logs can be asked for: the runs of standing verdicts and of what-ifs."""
    standing = select(verdicts.c.verdict).join_from(issues, verdicts, verdicts.c.id == issues.c.verdict_id)
    blobs = connection.scalars(standing.union_all(select(what_ifs.c.verdict)))
    return {key for blob in blobs for key in runs_of(blob)}


def runs_of(verdict: bytes) -> list[str]:
    return [seen.run_key for seen in unpack(verdict, _Citations).timeline]
