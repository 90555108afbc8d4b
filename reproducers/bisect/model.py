"""The result of a bisection."""

from dataclasses import dataclass

from reproducers.model import Assumption, Edge, Observation, Range, Signature


@dataclass(frozen=True)
class Slowdown:
    """Two builds that were timed in turns."""

    fast: str
    slow: str
    fast_seconds: float  # Medians.
    slow_seconds: float
    ratio: float  # The median of each round's own ratio.
    rounds: int
    is_significant: bool  # Noise is very unlikely to order the times like this.


@dataclass(frozen=True)
class Bisection:
    """At most one range is set, as in a verdict. Where neither is, `explanation` says why."""

    toolchain: str
    good: str
    bad: str
    introduced: Range | None = None
    fixed: Range | None = None
    explanation: str = ""
    edges: tuple[Edge, ...] = ()  # The range as commits, where they are known.
    signature: Signature | None = None  # Of the failure that a compiler command was matched by.
    timeline: tuple[Observation, ...] = ()  # The builds that were tried, oldest first.
    assumptions: tuple[Assumption, ...] = ()
    measure: str = ""  # What was timed, such as "CPU time of compiling".
    overall: Slowdown | None = None  # From `good` to `bad`.
    step: Slowdown | None = None  # Across the range.
