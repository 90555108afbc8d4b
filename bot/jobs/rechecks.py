"""Runs every stored reproducer on each new build, which makes the backlog a regression suite.

A sweep is a chain: each recheck first submits the next. All workers take part, but only one recheck is
ever waiting, so a new issue does not queue behind thousands of them.
"""

import time
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from bot.github.comments import is_published, publish
from bot.jobs.context import Context
from bot.jobs.events import digest
from bot.jobs.model import Job, Recheck, Refresh
from db import checks, repositories, verdicts


def find_builds(context: Context) -> None:
    """The same builds give the same job ids, so a sweep starts once."""
    now = time.time()
    if checks.next_runnable(context.engine, 0) and (newest := context.triager.newest_builds(now)):
        _submit_next(context, digest({name: build.name for name, build in newest.items()}), now, 0)


def recheck(context: Context, job: Job, task: Recheck) -> None:
    _submit_next(context, task.sweep, task.listed_at, task.issue_id)
    key, triager = checks.key_of(context.engine, task.issue_id), context.triager
    stored, check = verdicts.load(context.engine, key), checks.load(context.engine, key)
    if stored is None:
        return
    if check.device != task.device:
        if check.device in context.devices():
            context.submit(Job(f"{job.id} on {check.device}", replace_fields(task, device=check.device)))
        return
    thread, _ = stored
    triager.newest_builds(task.listed_at)
    verdict = triager.check(thread, replace(triager.options, device=task.device, online=not thread.path))
    watched = repositories.ids_of(context.engine, context.settings.automation.repos)
    if (
        thread.path
        or not context.posts
        or watched.isdisjoint(repositories.ids_of(context.engine, [thread.repo]))
    ):
        return
    # A backlog that was scanned without --post gets comments only where something changed.
    has_news = verdict.status != task.status
    if has_news and not (task.device or thread.is_pull_request):
        context.submit(Job(f"{job.id} news", Refresh(thread.repo, task.number)))  # Reads the issue first.
    elif check.commented and not is_published(triager.engine, thread):
        publish(triager.settings, triager.engine, thread, verdict, asked=False)


def _submit_next(context: Context, sweep: str, listed_at: float, after_id: int) -> None:
    if issue := checks.next_runnable(context.engine, after_id):
        task = Recheck(sweep, listed_at, issue.issue_id, issue.number or 0, issue.status)
        context.submit(Job(f"recheck {sweep} {issue.issue_id}", task))
