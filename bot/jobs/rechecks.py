"""Runs every stored reproducer on each new build, which makes the backlog a regression suite.

A sweep takes one build through the issues of its toolchain, so the build is installed once and stays in
the cache. It is a chain: each recheck first submits the next. Only one of them is ever waiting, and
rechecks get at most half of the slots, so a new issue does not queue behind thousands of them.
"""

import time
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from bot.github.comments import is_published, publish
from bot.github.transport import Refused
from bot.jobs.context import Context
from bot.jobs.model import Job, Recheck, Refresh, SyncState
from db import checks, repositories, verdicts


def find_builds(context: Context) -> None:
    """Job ids name the build's source, so a sweep starts once, even if a later nightly repeats the commit."""
    now = time.time()
    if checks.next_runnable(context.engine, 0):
        for toolchain, build in context.triager.newest_builds(now).items():
            _submit_next(context, f"{toolchain} {build.commit or build.name}", toolchain, now, 0)


def recheck(context: Context, job: Job, task: Recheck) -> None:
    _submit_next(context, task.sweep, task.toolchain, task.listed_at, task.issue_id)
    key, triager = checks.key_of(context.engine, task.issue_id), context.triager
    stored, check = verdicts.load(context.engine, key), checks.load(context.engine, key)
    if stored is None:
        return
    if check.device != task.device:
        if check.device in context.devices():
            context.submit(Job(f"{job.id} on {check.device}", replace_fields(task, device=check.device)))
        return
    thread, _ = stored
    offline = replace(triager.options, online=False)
    if task.device and not thread.path and triager.read(thread, offline).broken_links:
        return  # What is behind a link can change after a maintainer has let it run on the GPU.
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
        try:
            publish(triager.settings, triager.engine, thread, verdict, asked=False)
        except Refused as refusal:
            if not refusal.is_gone:
                raise
            context.submit(Job(f"{job.id} gone", SyncState(thread.repo, task.number)))


def _submit_next(context: Context, sweep: str, toolchain: str, listed_at: float, after_id: int) -> None:
    if issue := _next_of(context, toolchain, after_id):
        lanes = max(1, len(context.workers()) * context.settings.automation.jobs_per_worker // 2)
        lane = issue.issue_id % lanes
        task = Recheck(sweep, listed_at, issue.issue_id, issue.number or 0, issue.status, "", toolchain, lane)
        context.submit(Job(f"recheck {sweep} {issue.issue_id}", task))


def _next_of(context: Context, toolchain: str, after_id: int) -> checks.Runnable | None:
    while issue := checks.next_runnable(context.engine, after_id):
        if toolchain in ("", issue.toolchain):
            return issue
        after_id = issue.issue_id
    return None
