"""Triage that no one asked for."""

import logging
import time

from bot.github.commands import is_ignored
from bot.github.comments import is_published, publish
from bot.jobs.context import Context
from bot.jobs.model import Job, Refresh, SyncState
from bot.links import GISTS_LIMITED
from db import checks, quotas
from reproducers.model import Verdict

log = logging.getLogger(__name__)


def refresh(context: Context, job: Job, task: Refresh) -> None:
    if task.account and not context.may_cause_work(task.repo, task.account, job):
        # Put off, not dropped. All that one account does to an issue in an hour becomes one job.
        _again_in_an_hour(context, task)
        log.info("The account's allowance is used up, so the job is put off", extra={"account": task.account})
        return
    conversation = context.read(task)
    if conversation is None or conversation.issue.is_pull_request:
        return
    thread, triager = conversation.thread(), context.triager
    # A verdict from a real GPU stands until a maintainer asks again: lavapipe must not overrule it,
    # and strangers' text must not reach the GPU.
    if checks.load(context.engine, thread.key).device:
        return
    if is_ignored(context.api(thread.repo), conversation.comments):
        return
    verdict = triager.current(thread, triager.options)
    if verdict is None or _lacks_a_gist(verdict):
        verdict = triager.triage(thread, triager.options)
    if _lacks_a_gist(verdict):
        _again_in_an_hour(context, task)
    url = (
        publish(triager.settings, triager.engine, thread, verdict, asked=False)
        if context.posts and not is_published(triager.engine, thread)
        else None
    )
    log.info("Checked", extra={"issue": thread.key, "status": verdict.status, "comment": url or ""})


def sync_state(context: Context, task: SyncState) -> None:
    if context.is_stored(task):
        context.read(task)


def _lacks_a_gist(verdict: Verdict) -> bool:
    return any(link.problem == GISTS_LIMITED for link in verdict.broken_links)


def _again_in_an_hour(context: Context, task: Refresh) -> None:
    hour = quotas.WINDOW.total_seconds()
    job_id = f"later {task.account} {task.key} {int(time.time() // hour) + 1}"
    context.submit(Job(job_id, task, delay_seconds=hour))
