"""Heartbeats: the queue cannot tell a dead worker from a slow one."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import msgspec
from sqlalchemy import Engine, select

from db.engine import upsert
from db.schema.automation import workers


def beat(engine: Engine, worker_id: str, devices: Sequence[str]) -> None:
    now = datetime.now(UTC)
    with engine.begin() as connection:
        row = {"id": worker_id, "devices": msgspec.json.encode(devices).decode(), "seen_at": now}
        insert = upsert(connection, workers).values(row)
        connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_={"seen_at": now}))
        connection.execute(workers.delete().where(workers.c.seen_at < now - timedelta(days=1)))


def leave(engine: Engine, worker_id: str) -> None:
    with engine.begin() as connection:
        connection.execute(workers.delete().where(workers.c.id == worker_id))


def alive(engine: Engine, timeout_seconds: float) -> dict[str, list[str]]:
    """The devices of each living worker, by its id."""
    since = datetime.now(UTC) - timedelta(seconds=timeout_seconds)
    with engine.connect() as connection:
        rows = connection.execute(select(workers).where(workers.c.seen_at >= since))
        return {row.id: msgspec.json.decode(row.devices) for row in rows}
