"""What the first release stored still opens, whole. `revision-0001.json` holds rows that it wrote."""

import json
import zlib
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, text

from bot.comment import render
from db import history, schema, verdicts
from db.engine import connect
from db.scope import Scope

ROWS = json.loads(Path(__file__).with_name("revision-0001.json").read_text())
THEN = datetime(2026, 12, 1)


def write_as_the_first_release(engine):
    with engine.begin() as connection:
        schema.metadata.drop_all(connection)
        connection.execute(text("DELETE FROM alembic_version"))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "db:migrations")
        command.upgrade(config, "0001")
        old = MetaData()
        old.reflect(connection)

        def insert(table, **row):
            connection.execute(old.tables[table].insert().values(row))

        for number, row in enumerate(ROWS, 1):
            thread, verdict = (
                zlib.compress(json.dumps(row[name]).encode()) for name in ("thread", "verdict")
            )
            facts = {
                name: row["thread"][name]
                for name in ("repo", "number", "title", "is_open", "is_private", "is_pull_request")
            }
            insert("issues", id=number, key=row["key"], checked_at=THEN, verdict_id=number, **facts)
            insert("threads", issue_id=number, thread=thread)
            insert(
                "verdicts",
                id=number,
                issue_id=number,
                created_at=THEN,
                status=row["verdict"]["status"],
                verdict=verdict,
            )
            insert("standings", issue_id=number, since=THEN, **row["standing"])


def holds(now, then):
    """Whether everything that was stored is still there."""
    if isinstance(then, dict):
        return all(holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def test_its_verdicts_open_whole(engine, database_url):
    write_as_the_first_release(engine)
    upgraded = connect(database_url)
    for row in ROWS:
        thread, verdict = verdicts.load(upgraded, row["key"])
        assert holds(json.loads(msgspec.json.encode([thread, verdict])), [row["thread"], row["verdict"]])
        assert verdict.closable == bool(row["standing"]["is_closable"])
        assert (verdict.latest or "No reproducer") in render(thread, verdict)
    now = datetime.now(UTC)
    with upgraded.connect() as connection:
        periods = history.periods_across(connection, Scope(), now, now)[1]
    assert [periods[number].has_problem for number in (1, 2, 3)] == [True, False, False]
    upgraded.dispose()
