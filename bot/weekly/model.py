"""A report as plain data. This is also its JSON form, and what is kept of a published one."""

from dataclasses import dataclass
from datetime import datetime

from reproducers.model import Duplicate, Edge, Outcome, Range, Status, Stretch


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    created_at: datetime | None
    is_open: bool
    is_new: bool  # It joined this section during the week.
    summary: str
    signature: str  # Its title.
    range: Range | None = None  # The one that the section is about.
    edge: Edge | None = None  # The same range as commits, with suspects.
    duplicates: tuple[Duplicate, ...] = ()


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    advice: str
    total: int
    new: int
    entries: tuple[Entry, ...]
    more: tuple[str, ...]  # The keys of those beyond `entries`.


@dataclass(frozen=True)
class Count:
    """Issues at the end of the week, and of the week before."""

    name: str
    now: int
    before: int

    @property
    def change(self) -> str:
        return f"{self.now - self.before:+,}" if self.now != self.before else ""


@dataclass(frozen=True)
class WeekCounts:
    week: str
    statuses: dict[Status, int]


@dataclass(frozen=True)
class Health:
    with_ir: Count
    inconclusive: Count
    unknown_syntax: tuple[Count, ...]
    missing_builds: tuple[Count, ...]
    missing_builds_total: int

    @property
    def summary(self) -> str:
        now, before = (
            f"{part / whole:.0%}" if whole else ""
            for part, whole in (
                (self.inconclusive.now, self.with_ir.now),
                (self.inconclusive.before, self.with_ir.before),
            )
        )
        if not now:
            return "No issue has IR to run."
        earlier = f" ({before} the week before)" if before else ""
        return f"Inconclusive: {self.inconclusive.now:,} of {self.with_ir.now:,} with IR, or {now}{earlier}."


@dataclass(frozen=True)
class MatrixRow:
    key: str
    title: str
    status: Status
    outcomes: dict[str, Outcome]  # By build.
    stretches: tuple[Stretch[str], ...]


@dataclass(frozen=True)
class Matrix:
    toolchain: str
    builds: tuple[str, ...]  # Oldest first.
    rows: tuple[MatrixRow, ...]


@dataclass(frozen=True)
class WeeklyReport:
    week: str
    start: datetime
    end: datetime  # Exclusive. For an unfinished week, when the report was made.
    is_finished: bool
    is_quiet: bool
    repos: tuple[str, ...]  # An empty name stands for local files.
    issues: Count
    statuses: tuple[Count, ...]
    actions: tuple[Section, ...]
    classes: tuple[Count, ...]
    components: tuple[Count, ...]
    oldest: Section
    health: Health
    trend: tuple[WeekCounts, ...]
    matrices: tuple[Matrix, ...]
