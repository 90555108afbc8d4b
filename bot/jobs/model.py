"""What the queue holds. A task names its subject, which is read afresh when the task starts."""

import re

from msgspec import Struct

from bot.github.commands import Command

# Short tasks have a queue of their own, so that a command is acknowledged while compilers run.
CONTROL_QUEUE = "control"
ISSUE_QUEUE = "issues"


def device_queue(device: str) -> str:
    return f"device {device.lower()}"


class Tagged(Struct, frozen=True, tag=True):
    """Stored as JSON, so an upgrade can read the jobs in flight as long as new fields have defaults."""

    @property
    def what(self) -> str:
        """Its name for people, such as "find builds"."""
        return re.sub(r"\B(?=[A-Z])", " ", type(self).__name__).lower()


class IssueTask(Tagged, frozen=True):
    repo: str
    number: int


class Refresh(IssueTask, frozen=True):
    """Triage an issue unasked, if it changed."""

    account: str = ""  # Who caused it.

    @property
    def what(self) -> str:
        return "triage"


class SyncState(IssueTask, frozen=True):
    """Note that an issue was closed, deleted or transferred."""


class VetCommand(IssueTask, frozen=True):
    comment_id: int
    account: str


class RunCommand(IssueTask, frozen=True):
    comment_id: int
    command: Command

    @property
    def what(self) -> str:
        return f"/triage {self.command.verb}"


class Recheck(Tagged, frozen=True):
    """Run one stored reproducer on the builds that were newest at `listed_at`."""

    sweep: str
    listed_at: float
    issue_id: int
    number: int
    status: str  # Before the recheck.
    device: str = ""


class Poll(Tagged, frozen=True):
    repo: str


class Hide(Tagged, frozen=True):
    """A repository turned private."""

    repo: str


class FindBuilds(Tagged, frozen=True):
    pass


class PublishReport(Tagged, frozen=True):
    pass


Task = Refresh | SyncState | VetCommand | RunCommand | Recheck | Poll | Hide | FindBuilds | PublishReport


class Job(Struct, frozen=True):
    """Submitting an `id` again does nothing, which is what makes repeats harmless."""

    id: str
    task: Task
    delay_seconds: float = 0
    round: int = 0  # How often it was put back.
    failures: int = 0

    @property
    def queue(self) -> str:
        match self.task:
            case RunCommand(command=Command(device=device)) | Recheck(device=device) if device:
                return device_queue(device)
            case Refresh() | SyncState() | RunCommand() | Recheck():
                return ISSUE_QUEUE
        return CONTROL_QUEUE

    @property
    def partition(self) -> str:
        """Jobs of one partition run one at a time. An issue's number outlasts its repository's name."""
        if isinstance(self.task, IssueTask | Recheck):
            return str(self.task.number)
        return type(self.task).__name__
