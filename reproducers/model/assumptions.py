"""Assumptions: whatever is in a reading or a run that the reporter did not give, and what each one costs."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Reason(StrEnum):
    """Why a verdict, or a skipped run, claims nothing."""

    NO_BUG_REPORT = "no-bug-report"
    IR_MISSING = "ir-missing"
    LINK_NOT_FETCHED = "link-not-fetched"
    UNSUPPORTED_TOOL = "unsupported-tool"
    UNKNOWN_SYNTAX = "unknown-syntax"
    NOT_RUNNABLE = "not-runnable"
    BUILD_UNAVAILABLE = "build-unavailable"
    OTHER_FAILURE = "other-failure"
    DERIVED_IR = "derived-ir"
    LOSSY_REWRITE = "lossy-rewrite"
    HARDWARE = "hardware"
    FLAKY = "flaky"
    NO_ASSERTIONS = "no-assertions"
    NO_RIGHT_ANSWER = "no-right-answer"
    NO_BUILD_OF_ITS_TIME = "no-build-of-its-time"
    SEEN_ON_NEWER_BUILD = "seen-on-newer-build"
    OUT_OF_TIME = "out-of-time"
    ASSUMPTION = "assumption"


class Ask(StrEnum):
    """What the reporter could add to settle a report."""

    IR = "ir"
    COMMAND = "command"
    TARGET = "target"
    INPUTS = "inputs"
    EXPECTED_VALUES = "expected-values"
    VERSION = "version"


class Assumed(StrEnum):
    """The kinds of assumption. docs/verdicts.md describes each."""

    INFERRED_COMMAND = "inferred-command"
    GUESSED_COMMAND = "guessed-command"
    GUESSED_BACKEND = "guessed-backend"
    GUESSED_FUNCTION = "guessed-function"
    OTHER_TOOL = "other-tool"
    DROPPED_FLAG = "dropped-flag"
    DROPPED_DEBUG_FLAG = "dropped-debug-flag"
    DROPPED_STEP = "dropped-step"
    REMOVED_FLAG = "removed-flag"
    RENAMED_FLAG = "renamed-flag"
    WRAPPED_IR = "wrapped-ir"
    DERIVED_IR = "derived-ir"
    GENERATED_INPUTS = "generated-inputs"
    SWAPPED_VALUES = "swapped-values"
    ADOPTED_ERROR = "adopted-error"
    SIGNAL_ONLY = "signal-only"
    UNCHANGED_OUTPUT = "unchanged-output"
    LOSSY_REWRITE = "lossy-rewrite"
    NEWER_SYNTAX = "newer-syntax"
    STAND_IN_DEVICE = "stand-in-device"
    OTHER_HARDWARE = "other-hardware"
    PATCHED_BUILD = "patched-build"
    UNCHECKED_BUILD = "unchecked-build"
    OLDER_BUILD = "older-build"
    UNTRIED_BUILDS = "untried-builds"
    UNTRIED_REPRODUCER = "untried-reproducer"
    READING_LIMIT = "reading-limit"
    UNLISTED_BUILDS = "unlisted-builds"
    STATUS_CUT_SHORT = "status-cut-short"
    SEARCH_CUT_SHORT = "search-cut-short"


@dataclass(frozen=True)
class Assumption:
    code: Assumed
    text: str  # A plain sentence.


class Claim(IntEnum):
    """How much may be said. Each allows those before it."""

    NOTHING = 0
    FAILING = 1  # `reproduces`, and when it began.
    FIXED = 2  # `fixed` or `changed`, and when it ended.
    CLOSABLE = 3


@dataclass(frozen=True)
class Cost:
    """The most that can be claimed under an assumption."""

    with_weak_witness: Claim
    with_strong_witness: Claim
    hides: bool = True  # Without a witness it may be why nothing fails, which rules out `not-reproduced`.
    reason: Reason = Reason.ASSUMPTION
    ask: Ask | None = None


_NOTHING, _FAILING, _FIXED, _CLOSABLE = Claim

# A strong witness shows that a reading is right, so doubts about the reading then cost nothing.
# Doubts about the passing build remain.
COSTS = {
    Assumed.INFERRED_COMMAND: Cost(_FIXED, _CLOSABLE, ask=Ask.COMMAND),
    Assumed.GUESSED_COMMAND: Cost(_NOTHING, _CLOSABLE, ask=Ask.COMMAND),
    Assumed.GUESSED_BACKEND: Cost(_NOTHING, _CLOSABLE, ask=Ask.TARGET),
    Assumed.GUESSED_FUNCTION: Cost(_FIXED, _CLOSABLE, ask=Ask.COMMAND),
    Assumed.OTHER_TOOL: Cost(_NOTHING, _FIXED, reason=Reason.UNSUPPORTED_TOOL),
    Assumed.DROPPED_FLAG: Cost(_NOTHING, _CLOSABLE),
    Assumed.DROPPED_DEBUG_FLAG: Cost(_CLOSABLE, _CLOSABLE),
    Assumed.DROPPED_STEP: Cost(_FIXED, _CLOSABLE),
    Assumed.REMOVED_FLAG: Cost(_CLOSABLE, _CLOSABLE),  # Only left out where a control shows no need for it.
    Assumed.RENAMED_FLAG: Cost(_FIXED, _FIXED),
    Assumed.WRAPPED_IR: Cost(_FIXED, _CLOSABLE, ask=Ask.IR),
    Assumed.DERIVED_IR: Cost(_NOTHING, _FAILING, reason=Reason.DERIVED_IR, ask=Ask.IR),
    Assumed.GENERATED_INPUTS: Cost(_FIXED, _CLOSABLE, ask=Ask.INPUTS),
    Assumed.SWAPPED_VALUES: Cost(_NOTHING, _FIXED, ask=Ask.EXPECTED_VALUES),
    Assumed.ADOPTED_ERROR: Cost(_FIXED, _FIXED),
    Assumed.SIGNAL_ONLY: Cost(_FIXED, _FIXED),
    Assumed.UNCHANGED_OUTPUT: Cost(_FIXED, _FIXED, ask=Ask.EXPECTED_VALUES),
    Assumed.LOSSY_REWRITE: Cost(_CLOSABLE, _CLOSABLE, reason=Reason.LOSSY_REWRITE),
    Assumed.NEWER_SYNTAX: Cost(_CLOSABLE, _CLOSABLE, hides=False),
    Assumed.STAND_IN_DEVICE: Cost(_CLOSABLE, _CLOSABLE, reason=Reason.HARDWARE),
    Assumed.OTHER_HARDWARE: Cost(_FAILING, _FIXED, reason=Reason.HARDWARE),
    Assumed.PATCHED_BUILD: Cost(_FIXED, _FIXED),
    Assumed.UNCHECKED_BUILD: Cost(_FAILING, _FAILING),
    Assumed.OLDER_BUILD: Cost(_FIXED, _FIXED, ask=Ask.VERSION),
    Assumed.UNTRIED_BUILDS: Cost(_CLOSABLE, _CLOSABLE, hides=False),
    Assumed.UNTRIED_REPRODUCER: Cost(_FIXED, _FIXED),
    Assumed.READING_LIMIT: Cost(_FIXED, _FIXED),
    Assumed.UNLISTED_BUILDS: Cost(_CLOSABLE, _CLOSABLE, hides=False),
    Assumed.STATUS_CUT_SHORT: Cost(_FAILING, _FAILING, reason=Reason.OUT_OF_TIME),
    Assumed.SEARCH_CUT_SHORT: Cost(_FIXED, _FIXED, reason=Reason.OUT_OF_TIME),
}


def most_claimable(assumptions: Iterable[Assumption], is_strong: bool) -> Claim:
    costs = (COSTS[assumption.code] for assumption in assumptions)
    limits = (cost.with_strong_witness if is_strong else cost.with_weak_witness for cost in costs)
    return min(limits, default=Claim.CLOSABLE)
