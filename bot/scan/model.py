"""What a scan is asked for, and what it finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from reproducers.model import Range, Reason, Status


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    ALL = "all"


@dataclass(frozen=True)
class Selection:
    state: State = State.ALL
    labels: tuple[str, ...] = ()  # An issue must have them all.
    since: datetime | None = None  # Bounds on when it was opened.
    before: datetime | None = None

    def admits(self, is_open: bool, labels: Iterable[str], created_at: datetime | None) -> bool:
        return (
            self.state in (State.ALL, State.OPEN if is_open else State.CLOSED)
            and {label.lower() for label in self.labels} <= {label.lower() for label in labels}
            and (self.since is None or (created_at is not None and created_at >= self.since))
            and (self.before is None or (created_at is not None and created_at < self.before))
        )


class Group(StrEnum):
    CLOSABLE = "fixed and closable"
    TO_CONFIRM = "appears fixed"
    FAILING = "still failing"
    DUPLICATES = "duplicates"  # Beside the group of its status.
    NEEDS_REPRODUCER = "needs a reproducer"
    UNDECIDED = "undecided"
    CLOSED = "closed"
    NO_BUG_REPORT = "no bug report"
    NOT_TRIAGED = "not triaged"
    FAULT = "to scan again"


@dataclass(frozen=True)
class Row:
    key: str
    group: Group
    detail: str
    title: str = ""
    path: str = ""
    status: Status | None = None
    reason: Reason | None = None
    signature: str | None = None
    latest: str | None = None
    introduced: Range | None = None
    fixed: Range | None = None
    duplicates: tuple[str, ...] = ()
    comment_url: str | None = None
    is_what_if: bool = False
