"""Stores issues with their verdicts, and reads them back."""

from datetime import UTC, datetime

from sqlalchemy import Engine, select

from db.blobs import pack, unpack
from db.engine import upsert
from db.schema.results import issues, threads, verdicts
from reproducers.model import Thread, Verdict


def save(engine: Engine, thread: Thread, verdict: Verdict, now: datetime | None = None) -> None:
    now = now or datetime.now(UTC)
    issue = {
        "repo": thread.repo,
        "number": thread.number,
        "title": thread.title.replace("\0", ""),  # PostgreSQL refuses NUL in text.
        "is_open": thread.is_open,
        "is_private": thread.is_private,
        "created_at": thread.posts[0].created_at,
        "checked_at": now,
    }
    thread_blob, verdict_blob = pack(thread), pack(verdict)
    with engine.begin() as connection:
        issue_id, verdict_id = connection.execute(
            upsert(connection, issues)
            .values(key=thread.key, **issue)
            .on_conflict_do_update(index_elements=["key"], set_=issue)
            .returning(issues.c.id, issues.c.verdict_id)
        ).one()
        connection.execute(
            upsert(connection, threads)
            .values(issue_id=issue_id, thread=thread_blob)
            .on_conflict_do_update(index_elements=["issue_id"], set_={"thread": thread_blob})
        )
        if connection.scalar(select(verdicts.c.verdict).where(verdicts.c.id == verdict_id)) == verdict_blob:
            return
        row = {
            "issue_id": issue_id,
            "created_at": now,
            "status": verdict.status,
            "signature_id": verdict.signature and verdict.signature.id,
            "verdict": verdict_blob,
        }
        verdict_id = connection.scalar(verdicts.insert().values(row).returning(verdicts.c.id))
        connection.execute(issues.update().where(issues.c.id == issue_id).values(verdict_id=verdict_id))


def load(engine: Engine, key: str) -> tuple[Thread, Verdict] | None:
    """The thread as it was last read, and its newest verdict."""
    query = (
        select(threads.c.thread, verdicts.c.verdict)
        .select_from(issues.join(threads).join(verdicts, verdicts.c.id == issues.c.verdict_id))
        .where(issues.c.key == key)
    )
    with engine.connect() as connection:
        row = connection.execute(query).first()
    return (unpack(row.thread, Thread), unpack(row.verdict, Verdict)) if row else None
