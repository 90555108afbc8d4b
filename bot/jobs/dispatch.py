"""Runs one job, and decides what a failure means for it."""

import logging
import time
from datetime import UTC, datetime
from typing import assert_never

from msgspec.structs import replace
from sqlalchemy.exc import SQLAlchemyError

from bot.github.transport import RateLimited, Refused
from bot.jobs import commands, issues, model, poll, rechecks
from bot.jobs.context import Context
from bot.jobs.model import Job
from bot.logs import without_secrets
from bot.weekly.publish import publish_due
from db import repositories
from reproducers.model import InfrastructureError, InputError

log = logging.getLogger(__name__)

LONGEST_DELAY_SECONDS = 3600
FAULT_TRIES = 80  # About three days: an outage, or a weekend with an expired token.
OTHER_TRIES = 3
LONGEST_REASON = 500
PERIODIC = (model.Poll, model.FindBuilds, model.PublishReport)


def attempt(context: Context, job: Job) -> None:
    """A job that can be retried goes back in the queue, so that it holds no worker while it waits."""
    started = time.monotonic()
    about = {"job": job.id, "task": type(job.task).__name__}
    try:
        _perform(context, job)
    except Exception as error:
        if later := _retry(context, job, error):
            log.warning("Will retry: %s", error, extra={**about, "in_seconds": later.delay_seconds})
            context.submit(later)
        elif isinstance(error, InputError) or (
            isinstance(error, InfrastructureError) and isinstance(job.task, PERIODIC)
        ):
            log.warning("Dropped: %s", error, extra=about)
        else:
            log.exception("Failed", extra=about)
            reason = without_secrets(context.settings, str(error) or repr(error))
            raise InfrastructureError(reason[:LONGEST_REASON]) from None
    else:
        log.debug("Done", extra={**about, "seconds": round(time.monotonic() - started, 3)})


def _retry(context: Context, job: Job, error: Exception) -> Job | None:
    if isinstance(job.task, PERIODIC):
        return None
    if isinstance(error, RateLimited):
        return replace(job, round=job.round + 1, delay_seconds=error.seconds)
    if isinstance(error, InputError):
        # A delivery can be ahead of the API's replicas.
        tries = OTHER_TRIES if isinstance(error, Refused) and error.status == 404 else 1
    else:
        tries = (
            FAULT_TRIES if isinstance(error, InfrastructureError | OSError | SQLAlchemyError) else OTHER_TRIES
        )
    if job.failures + 1 >= tries:
        return None
    delay = min(context.settings.automation.retry_seconds * 2**job.failures, LONGEST_DELAY_SECONDS)
    return replace(job, round=job.round + 1, failures=job.failures + 1, delay_seconds=delay)


def _perform(context: Context, job: Job) -> None:
    match task := job.task:
        case model.Refresh():
            issues.refresh(context, job, task)
        case model.SyncState():
            issues.sync_state(context, task)
        case model.VetCommand():
            commands.vet(context, job, task)
        case model.RunCommand():
            commands.run(context, task)
        case model.Recheck():
            rechecks.recheck(context, job, task)
        case model.Poll():
            poll.poll(context, task)
        case model.Hide():  # At once, without waiting for GitHub. The poll corrects a stale delivery.
            repositories.hide(context.engine, task.repo)
            context.submit(Job(f"{job.id} poll", model.Poll(task.repo)))
        case model.FindBuilds():
            rechecks.find_builds(context)
        case model.PublishReport():
            publish_due(context.settings, context.engine, datetime.now(UTC))
        case _:
            assert_never(task)
