"""Erases an issue that was deleted, or moved out of sight, so that none of its text is left."""

from dataclasses import replace

import msgspec
from sqlalchemy import Connection, Engine, exists, select

from db import contents, pruning
from db.blobs import pack, unpack
from db.schema.automation import backlog_comments, backlog_issues, checks, repository_names
from db.schema.results import issues, reports, run_uses, runs, status_periods, threads, verdicts, what_ifs
from reproducers.model import IssueRef, Verdict


def erase(engine: Engine, key: str) -> None:
    """Its thread, verdicts, what-if, download and runs go, and so does its title wherever it is quoted."""
    with engine.begin() as connection:
        contents.lock(connection, alone=True)
        keys = _with_former_keys(connection, key)
        _drop_from_backlog(connection, key)
        cited = _drop_verdicts(connection, keys)
        used = set(connection.scalars(select(run_uses.c.run_key).where(run_uses.c.issue.in_(keys))))
        if cited or used:
            connection.execute(run_uses.delete().where(run_uses.c.issue.in_(keys)))
            _drop_runs(connection, used.union(*map(pruning.runs_of, cited)))
            for each in keys:
                _drop_from_duplicates(connection, each)
            _withdraw_reports(connection, keys)
            contents.sweep(connection)
    if engine.dialect.name == "sqlite":
        with engine.connect() as connection:  # Its log still holds the pages as they were.
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _with_former_keys(connection: Connection, key: str) -> set[str]:
    """Runs and other issues' verdicts know it by the name that its repository had at the time."""
    if (issue := IssueRef.parse(key)) is None:
        return {key}
    repo_id = select(repository_names.c.repo_id).where(repository_names.c.name == issue.repo.lower())
    names = select(repository_names.c.name).where(repository_names.c.repo_id.in_(repo_id))
    wanted = {f"{name}#{issue.number}" for name in (issue.repo.lower(), *connection.scalars(names))}
    keys = {key}
    for column in (issues.c.key, what_ifs.c.key, run_uses.c.issue):
        found = connection.scalars(select(column).where(column.endswith(f"#{issue.number}")).distinct())
        keys.update(each for each in found if each.lower() in wanted)
    return keys


def _drop_from_backlog(connection: Connection, key: str) -> None:
    if issue := IssueRef.parse(key):
        repo_id = select(repository_names.c.repo_id).where(repository_names.c.name == issue.repo.lower())
        for table in (backlog_comments, backlog_issues):
            connection.execute(
                table.delete().where(table.c.repo_id.in_(repo_id), table.c.number == issue.number)
            )


def _drop_verdicts(connection: Connection, keys: set[str]) -> list[bytes]:
    """Returns them, since they name runs."""
    ids = list(connection.scalars(select(issues.c.id).where(issues.c.key.in_(keys))))
    blobs = [
        *connection.scalars(what_ifs.delete().where(what_ifs.c.key.in_(keys)).returning(what_ifs.c.verdict)),
        *connection.scalars(select(verdicts.c.verdict).where(verdicts.c.issue_id.in_(ids))),
    ]
    for table in (checks, threads, verdicts):
        connection.execute(table.delete().where(table.c.issue_id.in_(ids)))
    connection.execute(issues.delete().where(issues.c.id.in_(ids)))
    return blobs


def _drop_runs(connection: Connection, keys: set[str]) -> None:
    """A run that another issue shares was made from that issue's text too, so it stays."""
    is_shared = exists().where(run_uses.c.run_key == runs.c.key, run_uses.c.issue != "")
    for batch in contents.batches(keys - pruning.cited_runs(connection)):
        connection.execute(runs.delete().where(runs.c.key.in_(batch), ~is_shared))


def _drop_from_duplicates(connection: Connection, key: str) -> None:
    naming = select(status_periods.c.issue_id).where(
        status_periods.c.duplicates.contains(key, autoescape=True)
    )
    for name, query in (
        (verdicts.c.id, select(verdicts.c.id, verdicts.c.verdict).where(verdicts.c.issue_id.in_(naming))),
        (what_ifs.c.key, select(what_ifs.c.key, what_ifs.c.verdict)),
    ):
        for row, blob in connection.execute(query).all():
            verdict = unpack(blob, Verdict)
            others = tuple(other for other in verdict.duplicates if other.key != key)
            if others != verdict.duplicates:
                update = name.table.update().where(name == row)
                connection.execute(update.values(verdict=pack(replace(verdict, duplicates=others))))


def _withdraw_reports(connection: Connection, keys: set[str]) -> None:
    """A report that describes the issue is built anew when it is asked for. It is not posted again."""
    mentions = [b'"key":' + msgspec.json.encode(key) for key in keys]
    for row in connection.execute(select(reports).where(reports.c.report != b"")).all():
        if any(mention in bytes(unpack(row.report, msgspec.Raw)) for mention in mentions):
            it = (reports.c.edition == row.edition) & (reports.c.tracking_issue == row.tracking_issue)
            blank = reports.update().values(report=b"", markdown="")
            connection.execute((blank if row.url else reports.delete()).where(it))
