"""What the tasks share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.threads import Conversation, read_conversation
from bot.github.transport import Refused
from bot.jobs.events import is_watched
from bot.jobs.model import IssueTask, Job
from bot.triager import Triager
from db import quotas, repositories, verdicts, workers


@dataclass(frozen=True)
class Context:
    settings: Settings
    engine: Engine
    triager: Triager
    submit: Callable[[Job], None]

    @property
    def posts(self) -> bool:
        return self.settings.automation.post

    def api(self, repo: str) -> RepoApi:
        return RepoApi(self.settings, repo)

    def read(self, task: IssueTask) -> Conversation | None:
        """Also brings what is stored up to date. None if the issue is gone, or no longer ours to look at."""
        try:
            conversation = read_conversation(self.settings, task.repo, task.number)
        except Refused as refusal:
            if refusal.status != 410:
                raise
            repositories.forget_issue(self.engine, f"{task.repo}#{task.number}")
            return None
        repo, issue = conversation.repository, conversation.issue
        repositories.remember(self.engine, repo.id, repo.full_name, repo.private, repo.full_name)
        if task.repo.lower() != repo.full_name.lower() and self.api(task.repo).repository().id != repo.id:
            repositories.forget_issue(self.engine, f"{task.repo}#{task.number}")  # Transferred.
        verdicts.set_open(self.engine, f"{repo.full_name}#{issue.number}", issue.is_open)
        return conversation if is_watched(self.settings, self.engine, repo) else None

    def may_cause_work(self, repo: str, account: str, job: Job) -> bool:
        """Everyone has an hourly allowance, except those with triage rights."""
        allowance = self.settings.automation.jobs_per_account_hour
        within = quotas.charge(self.engine, account, job.id, allowance, datetime.now(UTC))
        return within or self.api(repo).can_triage(account)

    def devices(self) -> list[str]:
        """Those that living workers offer."""
        alive = workers.alive(self.engine, self.settings.automation.worker_timeout_seconds)
        return sorted({device for devices in alive.values() for device in devices})
