"""The files that run an issue's reproducer away from the bot: one folder for each build that was tried."""

from collections.abc import Mapping

from sqlalchemy import Connection, Engine, select

from db import contents
from db.blobs import pack, unpack
from db.schema.results import downloads, issues

Folders = Mapping[str, Mapping[str, bytes]]  # By build, then by the file's name.


def columns(connection: Connection, folders: Folders) -> dict[str, bytes]:
    values = [content for files in folders.values() for content in files.values()]
    sizes = {build: {name: len(each) for name, each in files.items()} for build, files in folders.items()}
    return {"sizes": pack(sizes), "parts": contents.store(connection, values)}


def sizes(engine: Engine, key: str) -> dict[str, dict[str, int]]:
    """The bytes in each file, by build and then by name."""
    with engine.connect() as connection:
        return _listing(connection, key)[0]


def load(engine: Engine, key: str, build: str, longest: int | None = None) -> dict[str, bytes]:
    """One build's files, without those of more than `longest` bytes."""
    with engine.connect() as connection:
        listed, parts = _listing(connection, key)
        entries = ((each, name, size) for each, files in listed.items() for name, size in files.items())
        return {
            name: contents.fetch(connection, parts, slice(at, at + 1))[0]
            for at, (each, name, size) in enumerate(entries)
            if each == build and (longest is None or size <= longest)
        }


def _listing(connection: Connection, key: str) -> tuple[dict[str, dict[str, int]], bytes]:
    row = connection.execute(select(downloads).join(issues).where(issues.c.key == key)).first()
    return (unpack(row.sizes, dict[str, dict[str, int]]), row.parts) if row else ({}, b"")
