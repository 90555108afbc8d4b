"""What the reader makes of a thread. All of it is a guess until a run bears it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from reproducers.model.assumptions import Assumed, Assumption, Reason
from rules.model import Command, Kind, Stage


@dataclass(frozen=True)
class Symptom:
    """The failure that a report describes."""

    kind: Kind
    stage: Stage
    log: str = ""  # As quoted in the thread.
    hardware: str = ""  # The GPU or driver that the report is about, if it is about one.
    adopted_log: str = ""  # From a run of ours, where the thread quotes no whole error.
    is_assertion: bool = False  # By its log or its words, only a build with assertions need show it.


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
    unwanted_ops: tuple[str, ...] = ()  # Ops that it should not print.
    is_checked: bool = False  # A flag or a script enforces `values`, so they cannot be mislabelled.
    is_plain: bool = False  # A word such as "expected" tells the right result from the wrong one.
    is_wrong_implied: bool = False  # `wrong_values` are merely shown, and no word calls them wrong.
    right_backend: str = ""  # A backend whose results the reporter calls right.


@dataclass(frozen=True)
class Sighting:
    """What a post says about the build on which its author saw the bug."""

    origin: str = ""  # Such as "comment 2".
    date: datetime | None = None  # Of the post.
    version: str = ""  # A release or nightly, a prefix of one ("14"), or a source build ("20.0.0git").
    commit: str = ""
    is_main: bool = False  # A build of the main branch on that day.


@dataclass(frozen=True)
class Reading:
    """One whole guess at what the reporter did and saw."""

    ir: str  # Empty when `bytecode` or `model` is set.
    commands: tuple[Command, ...]  # The first reads the IR, and each feeds the next.
    symptom: Symptom | None  # None for a test that comes with no failure, as in a patch.
    origin: str  # Where the IR was found, such as "comment 2".
    expectation: Expectation = field(default_factory=Expectation)
    files: Mapping[str, bytes] = field(default_factory=dict)  # Inputs such as `a.npy`, by bare name.
    bytecode: bytes = b""
    model: bytes = b""  # An ONNX model, which the first command imports.
    file_check: Command | None = None  # It checks what the last command prints against the IR's comments.
    sighting: Sighting = field(default_factory=Sighting)
    words: str = ""  # The title and the prose around the program.
    is_said_to_fail: bool = True  # False for IR that a reply shows without telling of a failure.
    assumptions: tuple[Assumption, ...] = ()

    def assuming(self, code: Assumed, text: str) -> Reading:
        return replace(self, assumptions=(*self.assumptions, Assumption(code, text)))

    def assumes(self, code: Assumed) -> bool:
        return any(assumption.code is code for assumption in self.assumptions)

    @property
    def program(self) -> str | bytes:
        return self.model or self.bytecode or self.ir

    @property
    def kind(self) -> Kind | None:
        return self.symptom.kind if self.symptom else None

    @property
    def stage(self) -> Stage:
        return self.symptom.stage if self.symptom else Stage.COMPILE


@dataclass(frozen=True)
class BrokenLink:
    url: str
    problem: str


@dataclass(frozen=True)
class Report:
    """Everything that reading a thread yields."""

    toolchain: str  # A key of the table of toolchains.
    symptom: Symptom | None
    readings: tuple[Reading, ...] = ()  # What the thread's own words support, most likely first.
    alternatives: tuple[Reading, ...] = ()  # Bolder guesses, for when none of those has a witness.
    reason: Reason | None = None  # Set when there is no reading.
    sightings: tuple[Sighting, ...] = ()  # The opening post's, then those of replies that still see the bug.
    assumptions: tuple[Assumption, ...] = ()  # Those that hold for every reading.
    broken_links: tuple[BrokenLink, ...] = ()
    is_patch: bool = False  # Its tests come with their fix, so their failing is no report of a bug.
