"""What each stored verdict was made from, and whether GitHub has it."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Engine, select

from db.blobs import unpack
from db.engine import upsert
from db.schema.automation import checks
from db.schema.results import issues, verdicts
from reproducers.model import Status, Verdict


@dataclass(frozen=True)
class Check:
    fingerprint: str = ""
    device: str = ""
    published: str = ""
    commented: bool = False


class Runnable(NamedTuple):
    issue_id: int
    number: int | None
    status: str
    toolchain: str


def next_runnable(engine: Engine, after_id: int) -> Runnable | None:
    """The next stored issue that has a reproducer, open or closed."""
    query = (
        select(issues.c.id, issues.c.number, verdicts.c.status, verdicts.c.verdict)
        .join_from(issues, verdicts, verdicts.c.id == issues.c.verdict_id)
        .where(issues.c.id > after_id, verdicts.c.status != Status.NO_REPRODUCER)
        .order_by(issues.c.id)
    )
    with engine.connect() as connection:
        row = connection.execute(query.limit(1)).first()
    return Runnable(row.id, row.number, row.status, unpack(row.verdict, Verdict).toolchain) if row else None


def key_of(engine: Engine, issue_id: int) -> str:
    """Empty if the issue is gone."""
    with engine.connect() as connection:
        return str(connection.scalar(select(issues.c.key).where(issues.c.id == issue_id)) or "")


def load(engine: Engine, key: str) -> Check:
    columns = (checks.c.fingerprint, checks.c.device, checks.c.published, checks.c.commented)
    with engine.connect() as connection:
        row = connection.execute(select(*columns).join(issues).where(issues.c.key == key)).first()
    return Check(*row) if row else Check()


def mark_checked(engine: Engine, key: str, fingerprint: str, device: str) -> None:
    _set(engine, key, fingerprint=fingerprint, device=device, published="")


def mark_published(engine: Engine, key: str, fingerprint: str) -> None:
    _set(engine, key, published=fingerprint)


def mark_commented(engine: Engine, key: str) -> None:
    _set(engine, key, commented=True)


def _set(engine: Engine, key: str, **values: object) -> None:
    with engine.begin() as connection:
        if issue_id := connection.scalar(select(issues.c.id).where(issues.c.key == key)):
            insert = upsert(connection, checks).values(issue_id=issue_id, **values)
            connection.execute(insert.on_conflict_do_update(index_elements=["issue_id"], set_=values))
