"""Published reports, and the next week that each tracking issue is due."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Engine, select

from db.engine import upsert
from db.schema.results import report_schedules, reports


@dataclass(frozen=True)
class Publication:
    edition: str
    tracking_issue: str
    created_at: datetime
    report: bytes  # This and `markdown` are empty once an issue that they describe has been erased.
    markdown: str
    url: str | None = None  # None until GitHub is known to have it.


def find(engine: Engine, edition: str, tracking_issue: str) -> Publication | None:
    query = select(reports).where(reports.c.edition == edition, reports.c.tracking_issue == tracking_issue)
    with engine.connect() as connection:
        row = connection.execute(query).first()
    return Publication(**row._asdict()) if row else None


def first_posted(engine: Engine, edition: str) -> Publication | None:
    query = select(reports).where(reports.c.edition == edition, reports.c.url.is_not(None))
    query = query.where(reports.c.report != b"")
    with engine.connect() as connection:
        row = connection.execute(query.order_by(reports.c.created_at)).first()
    return Publication(**row._asdict()) if row else None


def store(engine: Engine, publication: Publication) -> None:
    row = asdict(publication)
    with engine.begin() as connection:
        connection.execute(
            upsert(connection, reports)
            .values(row)
            .on_conflict_do_update(index_elements=["edition", "tracking_issue"], set_=row)
        )


def next_due(engine: Engine, tracking_issue: str, first: datetime) -> datetime:
    """The start of the next week to post. A new tracking issue is scheduled from `first`."""
    query = select(report_schedules.c.next_week).where(report_schedules.c.tracking_issue == tracking_issue)
    with engine.begin() as connection:
        if (week := connection.scalar(query)) is None:
            connection.execute(
                report_schedules.insert().values(tracking_issue=tracking_issue, next_week=first)
            )
        return week or first


def schedule(engine: Engine, tracking_issue: str, week: datetime) -> None:
    update = report_schedules.update().where(report_schedules.c.tracking_issue == tracking_issue)
    with engine.begin() as connection:
        connection.execute(update.values(next_week=week))
