"""What the tasks share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot import logs
from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.threads import Conversation, read_conversation
from bot.github.transport import Refused
from bot.jobs.events import is_watched
from bot.jobs.model import IssueTask, Job
from bot.jobs.queue import JobQueue
from bot.triager import Options, Triager
from db import quotas, repositories, verdicts, what_ifs, workers
from db.engine import connect
from db.erasure import erase
from reproducers.model import InfrastructureError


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
            if not refusal.is_gone:
                raise
            if refusal.status == 404:
                self._require_visible(task.repo)
                if not self.is_stored(task):  # Then it may be too new for GitHub's replicas.
                    raise
            erase(self.engine, task.key)
            return None
        repo, issue = conversation.repository, conversation.issue
        repositories.remember(self.engine, repo.id, repo.full_name, repo.private, repo.full_name)
        if task.repo.lower() != repo.full_name.lower() and self.api(task.repo).repository().id != repo.id:
            erase(self.engine, task.key)  # Transferred.
        verdicts.set_open(self.engine, f"{repo.full_name}#{issue.number}", issue.is_open)
        return conversation if is_watched(self.settings, self.engine, repo) else None

    def is_stored(self, task: IssueTask) -> bool:
        is_copied = repositories.has_copy(self.engine, task.repo, task.number)
        return is_copied or any(store.load(self.engine, task.key) for store in (verdicts, what_ifs))

    def may_cause_work(self, repo: str, account: str, job: Job) -> bool:
        """Everyone has an hourly allowance, except those with triage rights."""
        allowance = self.settings.automation.jobs_per_account_hour
        within = quotas.charge(self.engine, account, job.id, allowance, datetime.now(UTC))
        return within or self.api(repo).can_triage(account)

    def devices(self) -> list[str]:
        """Those that living workers offer."""
        return sorted({device for devices in self.workers().values() for device in devices})

    def workers(self) -> dict[str, list[str]]:
        """The devices of each living worker, by its id."""
        return workers.alive(self.engine, self.settings.automation.worker_timeout_seconds)

    def _require_visible(self, repo: str) -> None:
        """An App that is uninstalled for a while gets 404 for every issue, and none of them is gone."""
        try:
            self.api(repo).repository()
        except Refused as refusal:
            raise InfrastructureError(f"{repo} cannot be read. {refusal}") from None


def open_context(settings: Settings) -> tuple[Context, JobQueue]:
    """For a process that runs jobs. It also sets up the process's log."""
    engine = connect(settings.database_url)
    logs.configure(settings)
    queue = JobQueue(engine)
    options = Options(online=True, will_post=settings.automation.post, is_unattended=True)
    return Context(settings, engine, Triager(settings, engine, options), queue.submit_patiently), queue
