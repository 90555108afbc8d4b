"""The plain types that move through a triage: thread -> report -> runs -> observations -> verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from rules.model import Command as Command
from rules.model import Kind as Kind
from rules.model import Rewrite as Rewrite
from rules.model import Signature as Signature
from rules.model import Stage as Stage
from rules.model import Translation as Translation


class InputError(Exception):
    """Wrong usage or input: trying again will not help."""


class Fault(Exception):
    """A fault of ours (network, disk, sandbox): an error to retry, never an outcome."""


# What people wrote


@dataclass(frozen=True)
class Post:
    body: str
    author: str = ""
    created_at: datetime | None = None


@dataclass(frozen=True)
class Thread:
    """An issue, a pull request or a file. `posts` holds the opening post, then the comments."""

    title: str
    posts: tuple[Post, ...]
    repo: str = ""  # owner/name
    number: int | None = None
    path: str = ""  # Set when it was read from a file.
    is_open: bool = True
    is_pull_request: bool = False
    is_private: bool = False
    patch: str = ""  # The unified diff of a pull request.

    @property
    def key(self) -> str:
        """What its results are stored under."""
        return f"{self.repo}#{self.number}" if self.repo and self.number else self.path


class LinkError(Exception):
    """A link is dead, refused or too large. The message says which, and is shown in the verdict."""


class Fetcher(Protocol):
    def __call__(self, url: str) -> bytes:
        """The content behind a link. Raises LinkError, or Fault when a retry may help."""


@dataclass(frozen=True)
class Symptom:
    """The failure that a report describes."""

    kind: Kind
    stage: Stage
    log: str = ""  # As quoted in the thread.
    hardware: str = ""  # The GPU or driver that the report is about, if it is about one.


@dataclass(frozen=True)
class Expectation:
    """What the reporter says should and does come out.

    A value is one result in iree-run-module's spelling: `2x2xf32=1 2 3 4`, `@file.npy`, or bare
    numbers (`1 2 3 4`) when the thread gives no type. None stands for a result it says nothing of.
    """

    values: tuple[str | None, ...] = ()
    wrong_values: tuple[str | None, ...] = ()
    output: str = ""  # Lines that the last tool should print, in order.
    wrong_output: str = ""  # Lines that it printed instead.


@dataclass(frozen=True)
class Reproducer:
    """IR and what to do with it."""

    ir: str  # Empty when `bytecode` is set.
    commands: tuple[Command, ...]  # The first reads the IR, and each feeds the next.
    symptom: Symptom | None  # None for a test that comes with no failure, as in a patch.
    origin: str  # Where the IR was found, such as "comment 2".
    expectation: Expectation = Expectation()
    files: Mapping[str, bytes] = field(default_factory=dict)  # Inputs such as `a.npy`, by bare name.
    bytecode: bytes = b""
    derived: bool = False  # Built from an op quoted in a log: it stands for a larger program.
    notes: tuple[str, ...] = ()  # What was inferred or dropped, as plain sentences.


class Reason(StrEnum):
    """Why a verdict claims nothing."""

    NO_BUG_REPORT = "no-bug-report"
    IR_MISSING = "ir-missing"
    LINK_NOT_FETCHED = "link-not-fetched"
    UNKNOWN_SYNTAX = "unknown-syntax"
    NOT_RUNNABLE = "not-runnable"
    OTHER_FAILURE = "other-failure"
    DERIVED_IR = "derived-ir"
    LOSSY_REWRITE = "lossy-rewrite"
    HARDWARE = "hardware"
    FLAKY = "flaky"


@dataclass(frozen=True)
class BrokenLink:
    url: str
    problem: str


@dataclass(frozen=True)
class Report:
    """Everything that reading a thread yields."""

    toolchain: str  # "iree" or "mlir"
    symptom: Symptom | None
    candidates: tuple[Reproducer, ...] = ()  # Most likely first.
    reason: Reason | None = None  # Set when there is no candidate.
    version: str = ""  # A release or nightly, or a prefix of one ("14").
    commit: str = ""
    date: datetime | None = None
    broken_links: tuple[BrokenLink, ...] = ()


# What the tools did


@dataclass(frozen=True)
class Run:
    """The raw record of one process in the sandbox. Outcomes and signatures are derived from it."""

    argv: tuple[str, ...]
    code: int  # 128 + N for signal N.
    stdout: str
    stderr: str
    seconds: float  # Without the time spent waiting for a core.
    limit: str = ""  # The limit of ours that stopped it, if any: then `code` means nothing.
    output: bytes = b""  # The file that it was asked to write.
    key: str = ""  # What it is stored under.


class RunCache(Protocol):
    """Safe to call from several threads."""

    def get(self, key: str) -> Run | None: ...

    def put(self, build: str, run: Run) -> None: ...


# What it means


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    OTHER = "other"
    SKIP = "skip"


class Status(StrEnum):
    REPRODUCES = "reproduces"
    FIXED = "fixed"
    CHANGED = "changed"
    NOT_REPRODUCED = "not-reproduced"
    INCONCLUSIVE = "inconclusive"
    NO_REPRODUCER = "no-reproducer"


@dataclass(frozen=True)
class Mismatch:
    """Values side by side, from the first element that differs."""

    result: int
    differing: int
    total: int
    columns: tuple[str, ...]  # Such as ("index", "expected", "CPU", "lavapipe").
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Observation:
    """What one build did with the reproducer."""

    build: str
    outcome: Outcome
    detail: str = ""  # One line: the error, or why it was skipped.
    reached: Stage | None = None  # The last stage that it completed.
    signature: Signature | None = None
    log: str = ""  # The start of it: the whole is in the stored run.
    run_key: str = ""
    rewrites: tuple[Rewrite, ...] = ()
    unknown_syntax: str = ""  # The construct or flag that the build rejected.
    signal_only: bool = False
    mismatch: Mismatch | None = None
    invalid_spirv: str = ""  # What spirv-val says of the module that ran.
    seconds: float = 0  # Of a pass: it sets how long a hang must last.
    runs: int = 1
    failures: int = 0  # How many of `runs` failed as reported.


Range = tuple[str, str]  # Older build, newer build.


@dataclass(frozen=True)
class Stretch:
    """Failing builds with no passing one seen between them."""

    first: str
    last: str
    introduced: Range | None
    fixed: Range | None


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
    stretches: tuple[Stretch, ...] = ()  # Oldest first.
    timeline: tuple[Observation, ...] = ()  # The builds that were tried, oldest first.
    builds: tuple[str, ...] = ()  # Every build that could have been tried, oldest first.
    gaps: tuple[str, ...] = ()  # Builds that could not be had.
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

    @property
    def live(self) -> Stretch | None:
        """The stretch that reaches the latest build."""
        return self.stretches[-1] if self.status is Status.REPRODUCES and self.stretches else None

    @property
    def came_back(self) -> bool:
        return self.status is Status.REPRODUCES and self.fixed is not None

    @property
    def closable(self) -> bool:
        return self.status is Status.FIXED and not any(finding.is_problem for finding in self.findings)
