"""Stores issues with their verdicts, and reads them back."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, Table, exists, or_, select

from db import downloads, rows, status_periods
from db.blobs import unpack
from db.engine import upsert
from db.schema import results
from db.schema.results import issues, threads, verdicts
from reproducers.model import Thread, Verdict
from rules.toolchains import TOOLCHAINS

PUBLIC_REPOS = {repo for toolchain in TOOLCHAINS.values() for repo in toolchain.repos}


def save(
    engine: Engine,
    thread: Thread,
    verdict: Verdict,
    now: datetime | None = None,
    folders: downloads.Folders | None = None,
) -> None:
    """Makes it the standing verdict, in place of any that was made earlier in the same week."""
    now = now or datetime.now(UTC)
    issue = {
        "repo": thread.repo,
        "number": thread.number,
        "title": thread.title.replace("\0", ""),  # PostgreSQL refuses NUL in text.
        "is_open": thread.is_open,
        "is_pull_request": thread.is_pull_request,
        "created_at": thread.posts[0].created_at,
        "checked_at": now,
    }
    if thread.is_private:
        make_private(engine, thread.repo)
    with engine.begin() as connection:
        text, files = rows.thread_columns(connection, thread), downloads.columns(connection, folders or {})
        columns = rows.verdict_columns(connection, verdict)
        issue["is_private"] = _is_private(connection, thread)
        issue_id, verdict_id = connection.execute(
            upsert(connection, issues)
            .values(key=thread.key, **issue)
            .on_conflict_do_update(index_elements=["key"], set_=issue)
            .returning(issues.c.id, issues.c.verdict_id)
        ).one()
        _put(connection, threads, issue_id, text)
        _put(connection, results.downloads, issue_id, files)
        status_periods.record(
            connection, issue_id, now, is_open=thread.is_open, **status_periods.summarize(verdict)
        )
        last = connection.execute(select(verdicts).where(verdicts.c.id == verdict_id)).first()
        if last and all(last._mapping[name] == value for name, value in columns.items()):
            return
        is_repeat = last is not None and _story(unpack(last.verdict, Verdict)) == _story(verdict)
        row = {
            "created_at": now,
            "status": verdict.status,
            "signature_id": verdict.signature and verdict.signature.id,
            **columns,
        }
        if last and last.created_at.isocalendar()[:2] == now.astimezone(UTC).isocalendar()[:2]:
            update = verdicts.update().where(verdicts.c.id == verdict_id)
            connection.execute(update, row | {"is_repeat": is_repeat and last.is_repeat})
        else:
            insert = verdicts.insert().values(issue_id=issue_id, is_repeat=is_repeat, **row)
            verdict_id = connection.scalar(insert.returning(verdicts.c.id))
            connection.execute(issues.update().where(issues.c.id == issue_id).values(verdict_id=verdict_id))


def load(engine: Engine, key: str) -> tuple[Thread, Verdict] | None:
    """The thread as it was last read, and its newest verdict."""
    query = (
        select(threads, verdicts.c.verdict, verdicts.c.verdict_parts, issues.c.is_open, issues.c.is_private)
        .select_from(issues.join(threads).join(verdicts, verdicts.c.id == issues.c.verdict_id))
        .where(issues.c.key == key)
    )
    with engine.connect() as connection:
        row = connection.execute(query).first()
        if row is None:
            return None
        thread = replace(rows.read_thread(connection, row.thread, row.thread_parts), is_open=row.is_open)
        verdict = rows.read_verdict(connection, row.verdict, row.verdict_parts)
    return thread if thread.path else replace(thread, is_private=row.is_private), verdict


def is_from_github(engine: Engine, key: str) -> bool:
    """Whether an issue's standing verdict was made from the issue itself, and not from a saved file."""
    with engine.connect() as connection:
        blob = connection.scalar(
            select(threads.c.thread).join_from(issues, threads).where(issues.c.key == key)
        )
    return blob is not None and not unpack(blob, Thread).path


def set_open(engine: Engine, key: str, is_open: bool, now: datetime | None = None) -> None:
    """Notes that an issue was closed or reopened, without a new verdict."""
    update = issues.update().where(issues.c.key == key).values(is_open=is_open).returning(issues.c.id)
    with engine.begin() as connection:
        if issue_id := connection.scalar(update):
            status_periods.record(connection, issue_id, now or datetime.now(UTC), is_open=is_open)


def make_private(engine: Engine, repo: str) -> None:
    """Hides all of a repository's issues at once. Each turns public again when it is read as such."""
    with engine.begin() as connection:
        connection.execute(
            issues.update().where(issues.c.repo == repo, ~issues.c.is_private).values(is_private=True)
        )


def _put(connection: Connection, table: Table, issue_id: int, columns: dict[str, bytes]) -> None:
    """A row that is the same is not written again."""
    insert = upsert(connection, table).values(issue_id=issue_id, **columns)
    differs = or_(*(table.c[name].is_distinct_from(insert.excluded[name]) for name in columns))
    update = {name: insert.excluded[name] for name in columns}
    connection.execute(insert.on_conflict_do_update(index_elements=["issue_id"], set_=update, where=differs))


def _story(verdict: Verdict) -> object:
    """What a report tells of a verdict, whichever build was the latest."""
    ranges = verdict.introduced, verdict.fixed, verdict.live and verdict.live.introduced
    ends = [["" if build == verdict.latest else build for build in each or ()] for each in ranges]
    return status_periods.summarize(verdict) | {"gaps": ""}, ends, [each.code for each in verdict.findings]


def _is_private(connection: Connection, thread: Thread) -> bool:
    """A file does not say who may read it, so it is private unless its repository is known to be public."""
    if thread.is_private or not thread.path:
        return thread.is_private
    if thread.repo.lower() in PUBLIC_REPOS:
        return False
    private, public = (
        connection.scalar(select(exists().where(issues.c.repo == thread.repo, issues.c.is_private == flag)))
        for flag in (True, False)
    )
    return private or not public
