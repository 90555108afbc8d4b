"""Follows repositories and their issues through renames and changes of visibility."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, Engine, func, select

from db.blobs import pack, unpack
from db.engine import upsert
from db.schema.automation import backlog_issues, checks, repository_names
from db.schema.results import issues, threads, verdicts, what_ifs
from reproducers.model import IssueRef, Thread


def ids_of(engine: Engine, names: Collection[str]) -> set[int]:
    query = select(repository_names.c.repo_id).where(repository_names.c.name.in_(map(str.lower, names)))
    with engine.connect() as connection:
        return set(connection.scalars(query))


def stored_issues(engine: Engine, name: str) -> list[tuple[str, int]]:
    """Those with a verdict, a what-if or a scan's copy: the repository's name as stored, and the number."""
    judged = select(issues.c.repo, issues.c.number).where(_of_repository(engine, name), issues.c.number > 0)
    copied = select(backlog_issues.c.number).where(backlog_issues.c.repo_id.in_(ids_of(engine, [name])))
    with engine.connect() as connection:
        names = dict.fromkeys(connection.scalars(copied), name)
        tried = filter(None, map(IssueRef.parse, connection.scalars(select(what_ifs.c.key))))
        names |= {issue.number: issue.repo for issue in tried if issue.repo.lower() == name.lower()}
        names |= {row.number: row.repo for row in connection.execute(judged)}
    return [(repo, number) for number, repo in names.items()]


def has_copy(engine: Engine, name: str, number: int) -> bool:
    """Whether a scan holds the issue's text."""
    is_it = backlog_issues.c.repo_id.in_(ids_of(engine, [name])), backlog_issues.c.number == number
    with engine.connect() as connection:
        return connection.scalar(select(backlog_issues.c.number).where(*is_it)) is not None


def remember(engine: Engine, repo_id: int, name: str, is_private: bool, asked_as: str) -> None:
    """Notes what GitHub just said, and moves results stored under a former name."""
    names = select(repository_names.c.name).where(repository_names.c.repo_id == repo_id)
    stale = select(issues.c.id, issues.c.number, issues.c.repo).where(
        func.lower(issues.c.repo).in_(names),
        issues.c.number.is_not(None),
        (issues.c.repo != name) | (issues.c.is_private != is_private),
    )
    with engine.begin() as connection:
        for new in sorted({name.lower(), asked_as.lower()} - set(connection.scalars(names))):
            insert = upsert(connection, repository_names).values(name=new, repo_id=repo_id)
            connection.execute(
                insert.on_conflict_do_update(index_elements=["name"], set_={"repo_id": repo_id})
            )
        for issue in connection.execute(stale.order_by(issues.c.id)).all():
            key = f"{name}#{issue.number}"
            if connection.scalar(select(issues.c.id).where(issues.c.key == key, issues.c.id != issue.id)):
                _delete(connection, issue.id)  # It was read again under the new name.
            else:
                moved = issues.update().where(issues.c.id == issue.id)
                connection.execute(moved.values(key=key, repo=name, is_private=is_private))
                if issue.repo != name:
                    _rename_thread(connection, issue.id, name)


def hide(engine: Engine, name: str) -> None:
    """Marks a repository's issues private, under every name that it has had."""
    its_own = _of_repository(engine, name)
    with engine.begin() as connection:
        connection.execute(issues.update().where(its_own, ~issues.c.is_private).values(is_private=True))


def _of_repository(engine: Engine, name: str) -> ColumnElement[bool]:
    same = repository_names.c.repo_id.in_(ids_of(engine, [name]))
    stored_as = func.lower(issues.c.repo)
    return stored_as.in_(select(repository_names.c.name).where(same)) | (stored_as == name.lower())


def _rename_thread(connection: Connection, issue_id: int, repo: str) -> None:
    its_own = threads.c.issue_id == issue_id
    thread = unpack(connection.execute(select(threads.c.thread).where(its_own)).scalar_one(), Thread)
    connection.execute(threads.update().where(its_own).values(thread=pack(replace(thread, repo=repo))))


def _delete(connection: Connection, issue_id: int) -> None:
    for table in (checks, threads, verdicts):
        connection.execute(table.delete().where(table.c.issue_id == issue_id))
    connection.execute(issues.delete().where(issues.c.id == issue_id))
