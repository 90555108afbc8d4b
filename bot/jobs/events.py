"""Which job an event calls for. The webhook and the poll give one event the same job id."""

import hashlib

import msgspec
from sqlalchemy import Engine

from bot.config import Settings
from bot.github.commands import command_line
from bot.github.model import Comment, Issue, Repository, User
from bot.jobs.model import Hide, Job, Poll, Refresh, SyncState, VetCommand
from db import repositories
from reproducers.model import InputError

EVENTS = ("issues", "issue_comment", "repository")


class Delivery(msgspec.Struct, frozen=True):
    action: str = ""
    repository: Repository | None = None
    sender: User | None = None
    issue: Issue | None = None
    comment: Comment | None = None


def is_watched(settings: Settings, engine: Engine, repo: Repository) -> bool:
    """By name, or by id once it has been renamed."""
    names = settings.automation.repos
    return repo.full_name.lower() in map(str.lower, names) or repo.id in repositories.ids_of(engine, names)


def job_for_delivery(settings: Settings, engine: Engine, event: str, body: bytes) -> Job | None:
    if event not in EVENTS:
        return None
    try:
        delivery = msgspec.json.decode(body, type=Delivery)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not the JSON of an `{event}` event: {error}") from None
    repo, issue, action, sender = delivery.repository, delivery.issue, delivery.action, delivery.sender
    if repo is None or not is_watched(settings, engine, repo):
        return None
    job_id = f"delivery {digest(body)}"  # A redelivery has the same body.
    if event == "repository":
        return Job(job_id, Hide(repo.full_name) if repo.private else Poll(repo.full_name))
    if event == "issue_comment":
        return job_for_comment(repo, delivery.comment) if delivery.comment and action == "created" else None
    if issue is None:
        return None
    if action in ("closed", "deleted", "transferred") or (action == "reopened" and _is_bot(sender)):
        return Job(job_id, SyncState(repo.full_name, issue.number))
    if sender is None or _is_bot(sender) or action not in ("opened", "edited", "reopened"):
        return None
    refresh = Refresh(repo.full_name, issue.number, sender.login)
    return Job(first_sight_id(repo, issue) if action == "opened" else job_id, refresh)


def job_for_comment(repo: Repository, comment: Comment) -> Job | None:
    if comment.by_bot:
        return None
    job_id, subject = f"comment {comment.id}", (repo.full_name, comment.issue_number)
    if command_line(comment.text):
        return Job(job_id, VetCommand(*subject, comment.id, comment.author))
    return None if comment.is_on_pull_request else Job(job_id, Refresh(*subject, comment.author))


def first_sight_id(repo: Repository, issue: Issue) -> str:
    return f"issue {repo.id} {issue.number} {digest([issue.title, issue.text, issue.state])}"


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else msgspec.json.encode(value)).hexdigest()[:24]


def _is_bot(sender: User | None) -> bool:
    return sender is not None and sender.is_bot
