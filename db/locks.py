"""Locks between all users of one database, which the death of their holder releases."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sqlalchemy import Engine, text

NAMESPACE = 0x6973_7375  # Any number that all workers agree on.
CLAIMS = NAMESPACE + 1
LOCK_FILES = 64
CLAIM_FILES = 1024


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
    with _lock_file(engine, str(number % LOCK_FILES)) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def claim(engine: Engine, number: int) -> Iterator[bool]:
    """Like `exclusive` but apart from it, for long work: it yields False where that would wait."""
    if engine.dialect.name == "postgresql":
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.detach()  # It is then closed, which releases the lock, and not kept in the pool.
            connection.execute(text("SET tcp_keepalives_idle = 60"))  # Notices a machine that vanished.
            yield bool(connection.scalar(text(f"SELECT pg_try_advisory_lock({CLAIMS}, {number % 2**31})")))
            connection.execute(text("SELECT pg_advisory_unlock_all()"))  # Closing takes effect only later.
        return
    with _lock_file(engine, f"claim-{number % CLAIM_FILES}") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours


def _lock_file(engine: Engine, name: str) -> TextIO:
    folder = Path(f"{engine.url.database}.locks")
    folder.mkdir(exist_ok=True)
    return (folder / name).open("w")
