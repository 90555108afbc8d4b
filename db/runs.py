"""Stored runs, which double as the cache of compiler runs."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import msgspec
from sqlalchemy import Connection, Engine, bindparam, select

from db import contents
from db.blobs import pack, unpack
from db.engine import upsert
from db.schema.results import run_uses, runs
from reproducers.model import Run

NOTED_EVERY = timedelta(hours=12)  # So that a triage which is repeated at once writes nothing.

_ITS_USE = (run_uses.c.run_key == runs.c.key) & (run_uses.c.issue == bindparam("issue"))
_LOOK_UP = (
    select(runs.c.run, runs.c.parts, run_uses.c.used_at)
    .outerjoin_from(runs, run_uses, _ITS_USE)
    .where(runs.c.key == bindparam("key"))
)


@dataclass(frozen=True)
class StoredRuns:
    """Notes which issue uses each run and when, so that runs can be pruned, and go with their issue."""

    engine: Engine
    issue: str = ""  # The key of its thread. Empty for runs that are made for no issue.

    def get(self, key: str) -> Run | None:
        run, used_at = self._find(key)
        now = datetime.now(UTC)
        if run and (used_at is None or now - used_at > NOTED_EVERY):
            with self.engine.begin() as connection:
                self._note_use(connection, key, now)
        return run

    def peek(self, key: str) -> Run | None:
        """For showing a log. It writes nothing."""
        return self._find(key)[0]

    def put(self, build: str, run: Run, now: datetime | None = None) -> None:
        now = now or datetime.now(UTC)
        values = msgspec.json.encode(run.argv), run.stdout.encode(), run.stderr.encode(), run.output
        bare = replace(run, argv=(), stdout="", stderr="", output=b"", key="")
        with self.engine.begin() as connection:
            parts = contents.store(connection, values)
            row = {"build": build, "created_at": now, "run": pack(bare), "parts": parts}
            insert = upsert(connection, runs).values(key=run.key, **row)
            connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))
            self._note_use(connection, run.key, now)

    def _find(self, key: str) -> tuple[Run | None, datetime | None]:
        with self.engine.connect() as connection:
            row = connection.execute(_LOOK_UP, {"key": key, "issue": self.issue}).first()
            if row is None:
                return None, None
            run = unpack(row.run, Run)
            if row.parts:
                argv, stdout, stderr, output = contents.fetch(connection, row.parts)
                run = replace(run, argv=tuple(msgspec.json.decode(argv)), output=output, key=key)
                run = replace(run, stdout=stdout.decode(), stderr=stderr.decode())
        return run, row.used_at

    def _note_use(self, connection: Connection, key: str, now: datetime) -> None:
        insert = upsert(connection, run_uses).values(run_key=key, issue=self.issue, used_at=now)
        connection.execute(
            insert.on_conflict_do_update(index_elements=["run_key", "issue"], set_={"used_at": now})
        )
