"""What a tool did, and what that means for one reading on one build."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from reproducers.model.assumptions import Assumption, Reason
from rules.model import Rewrite, Signature, Stage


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


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    OTHER = "other"
    SKIP = "skip"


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
    """What one build did with a reading."""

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
    is_strong: bool = False  # It shows the reporter's own error, frames, values or output.
    reason: Reason | None = None  # Why it was skipped.
    assumptions: tuple[Assumption, ...] = ()  # Those of this run, beyond its reading's.
    # The options that the build does not know, each with the name that was used for it, or "" if left out.
    mended_options: tuple[tuple[str, str], ...] = ()
    problem: str = ""  # What went wrong at a later stage than the reported one, which it passed.

    def skipped(self, reason: Reason, detail: str) -> Observation:
        """The same run, when it turns out to prove nothing."""
        return replace(self, outcome=Outcome.SKIP, reason=reason, detail=detail)


@dataclass(frozen=True)
class Witness:
    """A run that shows what the reporter showed."""

    build: str
    shows: str
    is_strong: bool


Range = tuple[str, str]  # An older build and a newer one.


@dataclass(frozen=True)
class Stretch[B]:  # What stands for a build is its name, or its place in a history.
    """Failing builds with no passing one seen between them."""

    first: B
    last: B
    introduced: tuple[B, B] | None  # The passing build before it, and `first`.
    fixed: tuple[B, B] | None  # `last`, and the passing build after it.


def stretches_in[B](outcomes: Iterable[tuple[B, Outcome]]) -> list[Stretch[B]]:
    """`outcomes` and the result are both oldest first."""
    stretches: list[Stretch[B]] = []
    passing: B | None = None
    for build, outcome in outcomes:
        is_open = bool(stretches) and stretches[-1].fixed is None
        if outcome is Outcome.PASS:
            passing = build
            if is_open:
                stretches[-1] = replace(stretches[-1], fixed=(stretches[-1].last, build))
        elif outcome is Outcome.FAIL and is_open:
            stretches[-1] = replace(stretches[-1], last=build)
        elif outcome is Outcome.FAIL:
            stretches.append(Stretch(build, build, None if passing is None else (passing, build), None))
    return stretches
