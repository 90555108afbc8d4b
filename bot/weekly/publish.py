"""Posts reports to the tracking issue, each once, and keeps them as they were posted."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot.config import Settings
from bot.github.comments import post_once
from bot.weekly.build import build
from bot.weekly.markdown import to_markdown
from bot.weekly.model import WeeklyReport
from bot.weekly.week import Week
from db import history, reports
from db.blobs import pack, unpack
from db.locks import exclusive
from db.scope import Scope
from reproducers.model import InputError, IssueRef


def _tracking_issue(settings: Settings) -> IssueRef:
    issue = IssueRef.parse(settings.report.tracking_issue.lower())
    if not issue or not issue.number:
        raise InputError("To post a report, set `report.tracking_issue` to an issue, as owner/repo#123.")
    return issue


def publish_due(settings: Settings, engine: Engine, now: datetime) -> None:
    """Posts each week that has ended since the last call; at the first call, the last full week.

    A week that ended before there was any verdict is passed over.
    """
    if not settings.report.tracking_issue:
        return
    tracking = _tracking_issue(settings)
    with exclusive(engine, tracking.number):
        week = Week(reports.next_due(engine, tracking.key, Week.of(now).plus(-1).start))
        while week.end <= now:
            with engine.connect() as connection:
                [counts] = history.status_counts(connection, Scope(home=tracking.repo), [week.end])
            if counts.total():
                _publish(settings, engine, tracking, week, now)
            week = week.plus(1)
            reports.schedule(engine, tracking.key, week.start)


def publish(settings: Settings, engine: Engine, week: Week, now: datetime) -> reports.Publication:
    """An unfinished week is posted at most once a day, and is still posted when it has ended."""
    tracking = _tracking_issue(settings)
    with exclusive(engine, tracking.number):
        return _publish(settings, engine, tracking, week, now)


def _publish(
    settings: Settings, engine: Engine, tracking: IssueRef, week: Week, now: datetime
) -> reports.Publication:
    edition = str(week) if week.end <= now else f"{week}-{now.astimezone(UTC):%u}"
    publication = reports.find(engine, edition, tracking.key)
    if publication and publication.url:
        return publication
    report = build(engine, week, Scope(home=tracking.repo), now)
    # GitHub may have got an earlier attempt, so that is kept unless a repository has turned private since.
    if not publication or not set(report.repos) >= set(unpack(publication.report, WeeklyReport).repos):
        publication = reports.Publication(edition, tracking.key, now, pack(report), to_markdown(report))
        reports.store(engine, publication)
    url = post_once(settings, tracking.repo, tracking.number, f"report {edition}", publication.markdown)
    reports.store(engine, publication := replace(publication, url=url))
    return publication
