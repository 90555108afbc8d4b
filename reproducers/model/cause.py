"""Where and why a program fails, and what gets a user past it. Each part was seen in a run."""

from dataclasses import dataclass
from enum import StrEnum

from reproducers.model.run import Mismatch
from rules.model import Translation


class Layer(StrEnum):
    INPUT_CONVERSION = "input-conversion"
    CODE_GENERATION = "code-generation"
    RUNTIME = "runtime"
    DRIVER = "driver"


@dataclass(frozen=True)
class Cause:
    """None stands for what no run showed."""

    build: str
    summary: str  # One sentence. It may quote the report, so it must be escaped like the report.
    op: str | None = None
    line: int | None = None  # Of the op, in the reporter's program.
    dispatch: str | None = None
    pass_name: str | None = None
    layer: Layer | None = None
    evidence: tuple[str, ...] = ()  # One sentence for each run that the above rests on.
    reproducer: str | None = None  # The IR just before the failing pass, with a RUN line for that pass alone.


@dataclass(frozen=True)
class Workaround:
    text: str  # One sentence, with what was seen.
    flags: tuple[str, ...] = ()
    backend: str | None = None
    release: str | None = None
    changes_precision: bool = False
    needs_other_hardware: bool = False


@dataclass(frozen=True)
class Explanation:
    failure: str  # What is explained, such as "failed to legalize vector.bitcast".
    cause: Cause
    workarounds: tuple[Workaround, ...] = ()  # The best first.
    is_cut_short: bool = False  # The time ran out before everything was tried.
    mismatch: Mismatch | None = None
    finding: Translation | None = None  # The program and its commands, if this is not the reported failure.
