"""Locks between all users of one database, which the death of their holder releases."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine, text

NAMESPACE = 0x6973_7375  # Any number that all workers agree on.
LOCK_FILES = 64


@contextmanager
def exclusive(engine: Engine, number: int) -> Iterator[None]:
    """Not re-entrant, and two numbers can share a lock."""
    if engine.dialect.name == "postgresql":
        with engine.begin() as connection:
            # A holder whose machine vanished closes no connection.
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = '15min'"))
            connection.execute(text(f"SELECT pg_advisory_xact_lock({NAMESPACE}, {number % 2**31})"))
            yield
        return
    folder = Path(f"{engine.url.database}.locks")
    folder.mkdir(exist_ok=True)
    with (folder / str(number % LOCK_FILES)).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
