"""Opens a database and brings it to the current schema."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
from sqlalchemy.engine import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.util import CommandError
lazy from sqlalchemy.dialects import postgresql, sqlite

from db import schema
from reproducers.model import InfrastructureError, InputError

BUSY_SECONDS = 60
CONNECT_SECONDS = 10
FORMS = "sqlite:///FILE or postgresql://USER@HOST:PORT/NAME"
MIGRATION_LOCK = 0x7472_6961  # Any number that all workers agree on.

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def connect(url: str) -> Engine:
    """Raises InputError for a URL that cannot work, and InfrastructureError if the database does not open."""
    parsed = _parse(url)
    shown = parsed.difference_update_query(["password"]).render_as_string()
    try:
        if parsed.get_backend_name() == "sqlite":
            shown, remedy = str(parsed.database), "Set TRIAGE_DATABASE_URL to a file that you can write."
            Path(shown).parent.mkdir(parents=True, exist_ok=True)
            engine = create_engine(parsed, connect_args={"timeout": BUSY_SECONDS})
            event.listen(engine, "connect", _tune_sqlite)
        else:
            remedy = "Check that the server is running, and that TRIAGE_DATABASE_URL is right."
            waiting = {} if "connect_timeout" in parsed.query else {"connect_timeout": CONNECT_SECONDS}
            engine = create_engine(parsed, pool_pre_ping=True, connect_args=waiting)
        with _schema_transaction(engine) as connection:
            _bring_up_to_date(connection)
    except (OSError, DBAPIError) as error:
        cause = str(error.orig if isinstance(error, DBAPIError) else error.strerror).partition("\n")[0]
        raise InfrastructureError(f"The database {shown} cannot be opened: {cause}. {remedy}") from None
    return engine


def _parse(url: str) -> URL:
    """The URL is never quoted, since it may hold a password."""
    try:
        parsed = make_url(url)
    except ArgumentError as error:
        why = "'s port is not a number. It" if isinstance(error.__cause__, ValueError) else ""
        raise InputError(f"The database URL{why} should look like {FORMS}.") from None
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        if not 0 < (parsed.port or 1) < 65536:
            raise InputError("The database URL's port should be from 1 to 65535.")
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() != "sqlite" or parsed.host:
        raise InputError(f"The database must be a SQLite file or PostgreSQL, as {FORMS}.")
    if not parsed.database or ":memory:" in parsed.database or parsed.query.get("mode") == "memory":
        raise InputError(
            "The database cannot be in memory, since threads and processes share it. "
            "Name a file, as sqlite:////tmp/triage.db."
        )
    return parsed.set(drivername="sqlite", database=os.path.expanduser(parsed.database))  # noqa: PTH111


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes ON CONFLICT clauses."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)


def migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "db:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise InputError(f"The database was written by a newer version of triage ({error}).") from None


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # An erased issue is not left in free pages.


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
        # It holds only for a new file. Pieces of a few KB leave a quarter of each 4 KB page empty.
        connection.exec_driver_sql("PRAGMA page_size=16384")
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
