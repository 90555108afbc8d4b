"""Runs one job, and decides what a failure means for it."""

import logging
import time
from contextlib import nullcontext
from datetime import UTC, datetime
from typing import assert_never

from msgspec.structs import replace
from sqlalchemy.exc import SQLAlchemyError

from bot.github.transport import RateLimited, Refused
from bot.jobs import commands, issues, model, poll, rechecks
from bot.jobs.context import Context
from bot.jobs.model import Job
from bot.logs import without_secrets
from bot.remedies import explained
from bot.weekly.publish import publish_due
from db import locks, pruning, repositories
from reproducers.model import InfrastructureError, InputError

log = logging.getLogger(__name__)

LONGEST_DELAY_SECONDS = 3600
TURN_SECONDS = 5  # The pause of a job that finds another at work on its issue.
FAULT_TRIES = 80  # About three days: an outage, or a weekend with an expired token.
OTHER_TRIES = 3
LONGEST_REASON = 500
FREQUENT = (model.Poll, model.FindBuilds, model.PublishReport)  # Their next round is their retry.


def attempt(context: Context, job: Job) -> None:
    """A job that has to wait goes back in the queue, so that it holds no slot meanwhile.

    Raises InfrastructureError when the job is given up.
    """
    started = time.monotonic()
    try:
        with locks.claim(context.engine, job.issue) if job.issue else nullcontext(True) as is_its_turn:
            if is_its_turn:
                _perform(context, job)
            else:
                context.submit(job.again(min(context.settings.automation.retry_seconds, TURN_SECONDS)))
    except Exception as error:
        handle_failure(context, job, error)
    else:
        log.debug("Done", extra={**_about(job), "seconds": round(time.monotonic() - started, 3)})


def handle_failure(context: Context, job: Job, error: Exception) -> None:
    later, reason = _retry(context, job, error), explained(error) or repr(error)
    if isinstance(job.task, model.RunCommand) and (not later or later.failures == OTHER_TRIES):
        commands.report_failure(context, job.task, will_retry=later is not None)
    if later:
        log.warning("Will retry: %s", reason, extra={**_about(job), "in_seconds": later.delay_seconds})
        context.submit(later)
    elif isinstance(error, InputError) or (
        isinstance(error, InfrastructureError) and isinstance(job.task, FREQUENT)
    ):
        log.warning("Dropped: %s", reason, extra=_about(job))
    else:
        log.error("Failed", exc_info=error, extra=_about(job))
        raise InfrastructureError(without_secrets(context.settings, reason)[:LONGEST_REASON]) from None


def _about(job: Job) -> dict[str, str]:
    return {"job": job.id, "task": type(job.task).__name__}


def _retry(context: Context, job: Job, error: Exception) -> Job | None:
    if isinstance(job.task, FREQUENT):
        return None
    if isinstance(error, RateLimited):
        return job.again(error.seconds)
    if isinstance(error, InputError):
        # A delivery can be ahead of the API's replicas, and a 422 does not always say that it will pass.
        tries = OTHER_TRIES if isinstance(error, Refused) and error.status in (404, 422) else 1
    else:
        tries = (
            FAULT_TRIES if isinstance(error, InfrastructureError | OSError | SQLAlchemyError) else OTHER_TRIES
        )
    if job.failures + 1 >= tries:
        return None
    delay = min(context.settings.automation.retry_seconds * 2**job.failures, LONGEST_DELAY_SECONDS)
    return replace(job.again(delay), failures=job.failures + 1)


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
        case model.ReportFailure():
            commands.answer_failure(context, task)
        case model.Recheck():
            rechecks.recheck(context, job, task)
        case model.Poll():
            poll.poll(context, task)
        case model.FindRemoved():
            poll.find_removed(context, job, task)
        case model.Hide():  # At once, without waiting for GitHub. The poll corrects a stale delivery.
            repositories.hide(context.engine, task.repo)
            context.submit(Job(f"{job.id} poll", model.Poll(task.repo)))
        case model.FindBuilds():
            rechecks.find_builds(context)
        case model.Prune():
            log.info("Pruned", extra={"runs": pruning.prune(context.engine)})
        case model.PublishReport():
            publish_due(context.settings, context.engine, datetime.now(UTC))
        case _:
            assert_never(task)
