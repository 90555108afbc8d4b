"""What the queue holds. A task names its subject, which is read afresh when the task starts."""

import re

from msgspec import Struct
from msgspec.structs import replace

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

    @property
    def key(self) -> str:
        return f"{self.repo}#{self.number}"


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
    account: str = ""

    @property
    def what(self) -> str:
        return f"/triage {self.command.verb}"


class ReportFailure(IssueTask, frozen=True):
    """Tell whoever gave a command that it is late, or was given up."""

    comment_id: int
    will_retry: bool


class Recheck(Tagged, frozen=True):
    """Run one stored reproducer on the build that was its toolchain's newest at `listed_at`."""

    sweep: str
    listed_at: float
    issue_id: int
    number: int
    status: str  # Before the recheck.
    device: str = ""
    toolchain: str = ""  # The sweep's. Empty means all.
    lane: int = 0  # Rechecks in one lane run one at a time.


class Poll(Tagged, frozen=True):
    repo: str


class FindRemoved(Tagged, frozen=True):
    """Look for stored issues that were deleted or transferred without a delivery."""

    repo: str


class Hide(Tagged, frozen=True):
    """A repository turned private."""

    repo: str


class FindBuilds(Tagged, frozen=True):
    pass


class Prune(Tagged, frozen=True):
    pass


class PublishReport(Tagged, frozen=True):
    pass


Task = (
    Refresh
    | SyncState
    | VetCommand
    | RunCommand
    | ReportFailure
    | Recheck
    | Poll
    | FindRemoved
    | Hide
    | FindBuilds
    | Prune
    | PublishReport
)


class Job(Struct, frozen=True):
    """Submitting an `id` again does nothing, which is what makes repeats harmless."""

    id: str
    task: Task
    delay_seconds: float = 0
    round: int = 0  # How often it was put back.
    failures: int = 0
    is_isolated: bool = False  # It was running when a worker died, and now gets a process of its own.

    def again(self, delay_seconds: float) -> Job:
        return replace(self, round=self.round + 1, delay_seconds=delay_seconds)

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
        """Jobs of one partition run one at a time, and partitions take turns for the free slots."""
        match self.task:
            case Refresh(account=account) | RunCommand(account=account) if account:
                return f"account {account.lower()}"
            case Recheck(lane=lane):
                return f"rechecks {lane}"
            case IssueTask(number=number):
                return str(number)
        return type(self.task).__name__

    @property
    def issue(self) -> int:
        """The issue that it needs to itself, or 0. An issue's number outlasts its repository's name."""
        is_long = self.queue != CONTROL_QUEUE
        return self.task.number if is_long and isinstance(self.task, IssueTask | Recheck) else 0
