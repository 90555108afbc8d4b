"""The tables. Every change to them needs a migration, and `REVISION` names the newest one."""

from db.schema import automation, results
from db.schema.base import metadata

__all__ = ["REVISION", "automation", "metadata", "results"]

REVISION = "0002"
