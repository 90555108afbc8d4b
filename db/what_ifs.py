"""Verdicts that answer a question of their own, such as `--latest 3.6.0`. No report or page reads them."""

from sqlalchemy import Engine, select

from db import rows
from db.engine import upsert
from db.schema.results import what_ifs
from reproducers.model import Thread, Verdict


def save(engine: Engine, thread: Thread, verdict: Verdict) -> None:
    """Only an issue's last one is kept."""
    with engine.begin() as connection:
        row = rows.thread_columns(connection, thread) | rows.verdict_columns(connection, verdict)
        insert = upsert(connection, what_ifs).values(key=thread.key, **row)
        connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))


def load(engine: Engine, key: str) -> tuple[Thread, Verdict] | None:
    with engine.connect() as connection:
        row = connection.execute(select(what_ifs).where(what_ifs.c.key == key)).first()
        if row is None:
            return None
        thread = rows.read_thread(connection, row.thread, row.thread_parts)
        return thread, rows.read_verdict(connection, row.verdict, row.verdict_parts)
