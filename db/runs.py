"""Stored runs, which double as the cache of compiler runs."""

from datetime import UTC, datetime

from sqlalchemy import Engine, select

from db.blobs import pack, unpack
from db.engine import upsert
from db.schema.results import runs
from reproducers.model import Run


class StoredRuns:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def get(self, key: str) -> Run | None:
        with self._engine.connect() as connection:
            blob = connection.scalar(select(runs.c.run).where(runs.c.key == key))
        return None if blob is None else unpack(blob, Run)

    def put(self, build: str, run: Run) -> None:
        row = {"key": run.key, "build": build, "created_at": datetime.now(UTC), "run": pack(run)}
        with self._engine.begin() as connection:
            insert = upsert(connection, runs).values(row)
            connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))
