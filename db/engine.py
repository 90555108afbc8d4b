"""Opens a database and brings it to the current schema."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import (
    Column,
    Connection,
    Engine,
    MetaData,
    String,
    Table,
    create_engine,
    event,
    inspect,
    text,
)
from sqlalchemy.engine import make_url
from sqlalchemy.exc import ArgumentError

from db import schema
from reproducers.model import InputError

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

BUSY_SECONDS = 60
MIGRATION_LOCK = 0x7472_6961  # Any number that all workers agree on.

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def connect(url: str) -> Engine:
    try:
        parsed = make_url(url)
    except ArgumentError:
        raise InputError(
            "The database URL should look like sqlite:///FILE or postgresql://HOST/NAME."
        ) from None
    if parsed.get_backend_name() == "sqlite" and parsed.database:
        Path(parsed.database).parent.mkdir(parents=True, exist_ok=True)
        engine = create_engine(parsed, connect_args={"timeout": BUSY_SECONDS})
        event.listen(engine, "connect", _tune_sqlite)
    elif parsed.get_backend_name() == "postgresql":
        engine = create_engine(parsed.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    else:
        raise InputError("The database must be a SQLite file or PostgreSQL.")
    with _schema_transaction(engine) as connection:
        _bring_up_to_date(connection)
    return engine


def upsert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An INSERT that takes ON CONFLICT clauses."""
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "db:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise InputError(f"The database was written by a newer version of triage ({error}).") from None


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")


@contextmanager
def _schema_transaction(engine: Engine) -> Iterator[Connection]:
    """Held by one process at a time, so that two first uses do not both create the tables."""
    if engine.dialect.name == "postgresql":
        with engine.begin() as connection:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
            yield connection
        return
    with Path(f"{engine.url.database}.lock").open("w") as lock, engine.begin() as connection:
        fcntl.flock(lock, fcntl.LOCK_EX)
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        connection.exec_driver_sql("BEGIN")  # sqlite3 would commit each CREATE TABLE by itself.
        yield connection


def _bring_up_to_date(connection: Connection) -> None:
    """Importing Alembic takes longer than a cached triage, so it loads only to migrate."""
    if not inspect(connection).has_table(_version.name):
        schema.metadata.create_all(connection, checkfirst=False)
        _version.create(connection)
        connection.execute(_version.insert().values(version_num=schema.REVISION))
    elif connection.scalar(_version.select()) != schema.REVISION:
        migrate(connection)
