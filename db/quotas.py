"""Counts the jobs that each account caused."""

from datetime import datetime, timedelta

from sqlalchemy import Engine, select

from db.engine import upsert
from db.schema.automation import quotas

WINDOW = timedelta(hours=1)


def charge(engine: Engine, account: str, job: str, allowance: int, now: datetime) -> bool:
    """False once the hour's allowance is used up. A job is charged once, however often it starts."""
    with engine.begin() as connection:
        connection.execute(quotas.delete().where(quotas.c.created_at <= now - WINDOW))
        charged = set(connection.scalars(select(quotas.c.job).where(quotas.c.account == account)))
        if job not in charged and len(charged) >= allowance:
            return False
        row = {"job": job, "account": account, "created_at": now}
        connection.execute(upsert(connection, quotas).on_conflict_do_nothing(), row)
        return True
