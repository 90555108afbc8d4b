"""Where and why a program fails, and what gets a user past it. Each part was seen in a run."""

from dataclasses import dataclass
from enum import StrEnum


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


@dataclass(frozen=True)
class Workaround:
    text: str  # One sentence, with what was seen.
    flags: tuple[str, ...] = ()
    backend: str | None = None
    release: str | None = None
    changes_precision: bool = False
    needs_other_hardware: bool = False
