"""The verdict on a thread. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from reproducers.model.assumptions import Ask, Assumption, Claim, Reason, most_claimable
from reproducers.model.cause import Cause, Workaround
from reproducers.model.report import BrokenLink
from reproducers.model.run import Mismatch, Observation, Range, Stretch, Witness
from rules.model import Kind, Signature, Stage, Translation


class Status(StrEnum):
    REPRODUCES = "reproduces"
    FIXED = "fixed"
    CHANGED = "changed"
    NOT_REPRODUCED = "not-reproduced"
    INCONCLUSIVE = "inconclusive"
    NO_REPRODUCER = "no-reproducer"


@dataclass(frozen=True)
class Finding:
    """Something seen beside the status, such as wrong values from a program that now compiles."""

    code: str
    text: str
    is_problem: bool = False  # The issue should then stay open.
    mismatch: Mismatch | None = None


@dataclass(frozen=True)
class Suspect:
    commit: str
    title: str
    evidence: tuple[str, ...]
    llvm_range: Range | None = None  # For an LLVM bump.


@dataclass(frozen=True)
class Edge:
    """A range as commits, and those among them that the evidence points to."""

    name: str  # "introduced" or "fixed"
    builds: Range
    repo: str
    commits: Range  # Hashes or tags that GitHub can compare.
    suspects: tuple[Suspect, ...] = ()


@dataclass(frozen=True)
class Duplicate:
    key: str
    title: str
    evidence: str


@dataclass(frozen=True)
class Verdict:
    """`introduced` and `fixed` bound the stretch that was reported; `stretches` holds all seen."""

    status: Status
    toolchain: str
    kind: Kind | None = None
    signature: Signature | None = None
    reason: Reason | None = None
    explanation: str = ""  # A sentence on `reason`.
    latest: str | None = None
    introduced: Range | None = None
    fixed: Range | None = None
    stretches: tuple[Stretch[str], ...] = ()  # Oldest first.
    timeline: tuple[Observation, ...] = ()  # The builds that were tried, oldest first.
    builds: tuple[str, ...] = ()  # Every build that could have been tried, oldest first.
    gaps: tuple[str, ...] = ()  # Builds that could not be downloaded or installed.
    reached: Stage | None = None  # How far the latest build got.
    findings: tuple[Finding, ...] = ()
    reported_log: str = ""
    unknown_syntax: str = ""
    origin: str = ""
    notes: tuple[str, ...] = ()
    broken_links: tuple[BrokenLink, ...] = ()
    upgraded: Translation | None = None  # The reproducer as the latest build spells it.
    edges: tuple[Edge, ...] = ()  # Of the live stretch if there is one, else of the reported one.
    duplicates: tuple[Duplicate, ...] = ()
    witness: Witness | None = None
    assumptions: tuple[Assumption, ...] = ()
    asks: tuple[Ask, ...] = ()
    latest_date: datetime | None = None  # When the latest build's source left the main branch.
    # Newer than `latest` when it was unavailable, or unfit to judge this report.
    newest_listed: str = ""
    is_what_if: bool = False  # Made on other builds than the usual ones, so not the standing verdict.
    cause: Cause | None = None
    workarounds: tuple[Workaround, ...] = ()  # The best first.

    @property
    def live(self) -> Stretch[str] | None:
        """The stretch that reaches the latest build."""
        return self.stretches[-1] if self.status is Status.REPRODUCES and self.stretches else None

    @property
    def came_back(self) -> bool:
        return self.status is Status.REPRODUCES and self.fixed is not None

    @property
    def has_problem(self) -> bool:
        return any(finding.is_problem for finding in self.findings)

    @property
    def closable(self) -> bool:
        is_strong = self.witness is not None and self.witness.is_strong
        return (
            self.status is Status.FIXED
            and most_claimable(self.assumptions, is_strong) is Claim.CLOSABLE
            and not self.has_problem
        )
