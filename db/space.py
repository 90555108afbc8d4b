"""Finds out whether the database can still grow."""

import shutil
from pathlib import Path

from sqlalchemy import Engine, text
from sqlalchemy.exc import OperationalError

LEAST_FREE_BYTES = 1 << 20
DISK_FULL = "53100"  # PostgreSQL's code.


def is_full(engine: Engine) -> bool:
    """An ordinary write would not tell: it often fits into a page that the database already has."""
    if engine.dialect.name == "sqlite":
        return shutil.disk_usage(Path(str(engine.url.database)).parent).free < LEAST_FREE_BYTES
    try:
        with engine.begin() as connection:
            connection.execute(text("CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT 1"))
    except OperationalError as error:
        if getattr(error.orig, "sqlstate", "") != DISK_FULL:
            raise
        return True
    return False
