"""Finds the events whose deliveries never came: GitHub does not try twice."""

from datetime import UTC, datetime, timedelta

from bot.github.model import Issue, Repository
from bot.github.transport import Refused
from bot.jobs.context import Context
from bot.jobs.events import digest, first_sight_id, job_for_comment
from bot.jobs.model import FindRemoved, Job, Poll, Refresh, SyncState
from db import repositories, verdicts
from db.cursors import Cursor

OVERLAP = timedelta(minutes=5)  # Covers clocks that differ, and listings that lag.
DAYS_TO_VISIT_ALL = 30


def poll(context: Context, task: Poll) -> None:
    """What happened before the first poll is the backlog, and is left to `triage scan`."""
    now = datetime.now(UTC).replace(microsecond=0)
    try:
        repo = context.api(task.repo).repository()
    except Refused as refusal:
        if refusal.is_gone:
            repositories.hide(context.engine, task.repo)
        raise
    repositories.remember(context.engine, repo.id, repo.full_name, repo.private, task.repo)
    look_back = timedelta(hours=context.settings.automation.look_back_hours)
    watched_since = Cursor(context.engine, repo.id, "watched").start_at(now - look_back)
    cursor = Cursor(context.engine, repo.id, "poll")
    since = max(watched_since, cursor.start_at(watched_since) - OVERLAP)
    api = context.api(repo.full_name)
    for issues in api.issues_since(since):
        for issue in issues.items:
            if job := _job_for_issue(context, repo, issue, watched_since):
                context.submit(job)
    for comments in api.comments_since(since):
        for comment in comments.items:
            if comment.created_at >= since and (job := job_for_comment(repo, comment)):
                context.submit(job)
    cursor.set(now)


def find_removed(context: Context, job: Job, task: FindRemoved) -> None:
    """Listings do not show removals, so each day a share of the stored issues is asked for one by one."""
    today = datetime.now(UTC).toordinal()
    for name, number in repositories.stored_issues(context.engine, task.repo):
        if (number - today) % DAYS_TO_VISIT_ALL == 0 and not _is_there(context, name, number):
            context.submit(Job(f"{job.id} {number}", SyncState(name, number)))


def _is_there(context: Context, repo: str, number: int) -> bool:
    try:
        return context.api(repo).issue(number).repository_url.lower().endswith(f"/{repo.lower()}")
    except Refused as refusal:
        if refusal.is_gone:
            return False
        raise


def _was_reopened(context: Context, repo: Repository, issue: Issue, since: datetime) -> bool:
    """`state_reason` stays "reopened" for good, so only the issue's events tell when that was."""
    if issue.state_reason != "reopened":
        return False
    try:
        events = context.api(repo.full_name).events(issue.number)
    except Refused as refusal:
        if refusal.is_gone:
            return False
        raise
    return any(
        event.event == "reopened" and event.created_at >= since and not (event.actor and event.actor.is_bot)
        for event in events
    )


def _job_for_issue(context: Context, repo: Repository, issue: Issue, watched_since: datetime) -> Job | None:
    """A listing does not say what changed, and a new label on an old issue must not bring a comment."""
    refresh = Refresh(repo.full_name, issue.number, issue.author)
    stored = verdicts.load(context.engine, f"{repo.full_name}#{issue.number}")
    if stored is None:
        if issue.by_bot or issue.is_pull_request:
            return None
        is_new = issue.created_at >= watched_since or _was_reopened(context, repo, issue, watched_since)
        return Job(first_sight_id(repo, issue), refresh) if is_new else None
    thread, _ = stored
    job_id = f"change {repo.id} {digest(issue)}"
    was_edited = not thread.path and (thread.title, thread.posts[0].body) != (issue.title, issue.text)
    if was_edited or (issue.is_open and not thread.is_open):
        return Job(job_id, refresh)
    return Job(job_id, SyncState(repo.full_name, issue.number)) if thread.is_open != issue.is_open else None
