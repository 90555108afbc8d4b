"""Reads an issue or a pull request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.commands import without_commands
from bot.github.model import Comment, Issue, Repository
from bot.github.transport import Refused
from reproducers.model import Post, Thread


@dataclass(frozen=True)
class Conversation:
    """An issue as GitHub has it, the bot's comments and people's commands included."""

    repository: Repository
    issue: Issue
    comments: Sequence[Comment]

    def thread(self) -> Thread:
        """Without a pull request's diff, which `whole_thread` adds."""
        issue = self.issue
        replies = (
            Post(without_commands(comment.text), comment.author, comment.created_at)
            for comment in self.comments
            if not comment.by_bot
        )
        return Thread(
            title=issue.title,
            posts=(Post(issue.text, issue.author, issue.created_at), *(r for r in replies if r.body.strip())),
            repo=self.repository.full_name,
            number=issue.number,
            is_open=issue.is_open,
            is_pull_request=issue.is_pull_request,
            is_private=self.repository.private,
        )

    def whole_thread(self, settings: Settings) -> Thread:
        thread = self.thread()
        if not thread.is_pull_request:
            return thread
        try:
            return replace(thread, patch=RepoApi(settings, thread.repo).diff(self.issue.number))
        except Refused as refusal:
            if refusal.status != 406:
                raise
            problem = "The diff is too large for GitHub's API. Put the reproducer in an issue of its own."
            raise Refused(problem, refusal.status) from None


def read_thread(settings: Settings, repo: str, number: int) -> Thread:
    """Raises InputError if it is missing or hidden, and InfrastructureError if a retry may help."""
    try:
        return read_conversation(settings, repo, number).whole_thread(settings)
    except Refused as refusal:
        if not refusal.is_gone:
            raise
        why = "was deleted" if refusal.status == 410 else "does not exist, or the credentials cannot see it"
        raise Refused(f"{repo}#{number} {why}.", refusal.status) from None


def read_conversation(settings: Settings, repo: str, number: int) -> Conversation:
    issue = RepoApi(settings, repo).issue(number)
    # After a rename or a transfer, GitHub has redirected to where the issue now lives.
    api = RepoApi(settings, issue.repository_url.partition("/repos/")[2] or repo)
    return Conversation(api.repository(), issue, api.comments(issue.number) if issue.comments else ())
