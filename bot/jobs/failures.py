"""The jobs that were given up, for the dashboard. The queue keeps them for a week."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from dbos import WorkflowStatus
from sqlalchemy import Engine

from bot.config import Settings
from bot.jobs.model import IssueTask, Recheck, Task
from bot.jobs.queue import JobQueue, job_of
from db import checks
from db.engine import connect

MOST_LISTED = 200
INTERRUPTED = "Its worker died every time."


@dataclass(frozen=True)
class FailedJob:
    """`key` and `error` can name a private repository, and `error` can quote an issue."""

    key: str  # The issue, as owner/repo#N. Empty for a job that is about no issue.
    what: str  # Such as "recheck" or "/triage reduce".
    when: datetime
    error: str


def failed_jobs(settings: Settings) -> list[FailedJob]:
    """Newest first. It reads the database, so no worker has to be running."""
    engine, queue = _opened(settings.database_url)
    failed = [_described(engine, status) for status in queue.failed(MOST_LISTED)]
    return sorted(failed, key=lambda job: job.when, reverse=True)


@lru_cache(maxsize=1)
def _opened(database_url: str) -> tuple[Engine, JobQueue]:
    engine = connect(database_url)
    return engine, JobQueue(engine, wait_for_database=False)


def _described(engine: Engine, status: WorkflowStatus) -> FailedJob:
    task = job_of(status).task
    when = datetime.fromtimestamp((status.updated_at or 0) / 1000, UTC)
    return FailedJob(_key(engine, task), task.what, when, str(status.error or INTERRUPTED))


def _key(engine: Engine, task: Task) -> str:
    if isinstance(task, Recheck):
        return checks.key_of(engine, task.issue_id)
    return task.key if isinstance(task, IssueTask) else ""
