"""The lists of a report, in order, and which issues belong in each."""

from collections.abc import Callable
from dataclasses import dataclass

from db.history import Standing
from reproducers.model import Reason, Status

_NEEDS_IR = frozenset({Reason.IR_MISSING, Reason.LINK_NOT_FETCHED, Reason.DERIVED_IR})


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    advice: str
    applies: Callable[[Standing], bool]
    is_news: bool = False  # Listed in the week it happens, even if closed. Otherwise listed while open.
    edge: str = ""  # The range to show: "introduced" or "fixed".


DUPLICATES = Topic(
    "duplicates",
    "Likely duplicates",
    "Same signature and a compatible history.",
    lambda issue: bool(issue.duplicates),
)
ACTIONS = (
    Topic(
        "came-back",
        "Came back",
        "Fixed once, and failing again on the latest build.",
        lambda issue: issue.came_back,
        is_news=True,
        edge="introduced",
    ),
    Topic(
        "regressions",
        "New regressions",
        "Found this week to pass on an older build and fail on the latest.",
        lambda issue: issue.is_regression and not issue.came_back,
        is_news=True,
        edge="introduced",
    ),
    Topic(
        "fixed",
        "Fixed, still open",
        "Failed as reported in our own run, and pass on the latest build. Consider closing.",
        lambda issue: issue.is_closable,
        edge="fixed",
    ),
    Topic(
        "changed",
        "Another problem now",
        "The reported failure is gone, but another shows. Keep open.",
        lambda issue: issue.status in (Status.CHANGED, Status.FIXED) and not issue.is_closable,
    ),
    DUPLICATES,
    Topic(
        "needs-reproducer",
        "Need a reproducer",
        "Ask for the IR and the command.",
        lambda issue: issue.reason in _NEEDS_IR,
    ),
)
OLDEST = Topic(
    "oldest",
    "Oldest still failing",
    "Open, and failing as reported on the latest build.",
    lambda issue: issue.status == Status.REPRODUCES,
)
