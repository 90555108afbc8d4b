"""Finds stored issues by the signature of their newest verdict."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Engine, select

from db.blobs import unpack
from db.schema.results import issues, verdicts
from reproducers.model import Thread, Verdict


class Stored(NamedTuple):
    key: str
    title: str
    verdict: Verdict


def with_signature(engine: Engine, ids: Collection[str], thread: Thread, limit: int) -> list[Stored]:
    """Other issues that may be named in `thread`: its own repository's first, then the oldest."""
    is_neighbour = issues.c.repo == thread.repo
    query = (
        select(issues.c.key, issues.c.title, verdicts.c.verdict)
        .join_from(
            verdicts, issues, (issues.c.id == verdicts.c.issue_id) & (issues.c.verdict_id == verdicts.c.id)
        )
        .where(verdicts.c.signature_id.in_(ids), issues.c.key != thread.key, ~issues.c.is_pull_request)
        .where(is_neighbour | ~issues.c.is_private)
        .order_by(is_neighbour.desc(), issues.c.created_at.nulls_last(), issues.c.key)
        .limit(limit)
    )
    if thread.key != thread.path:  # The path of somebody's file has no place on GitHub.
        query = query.where(issues.c.repo != "", issues.c.number.is_not(None))
    with engine.connect() as connection:
        return [Stored(row.key, row.title, unpack(row.verdict, Verdict)) for row in connection.execute(query)]
