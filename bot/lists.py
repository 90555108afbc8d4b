"""Which list an issue is on. The scan and the weekly report both ask here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from db.history import StatusPeriod
from reproducers.model import Reason, Status

_NEEDS_IR = frozenset({Reason.IR_MISSING, Reason.LINK_NOT_FETCHED, Reason.DERIVED_IR})


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    advice: str
    applies: Callable[[StatusPeriod], bool]
    is_news: bool = False  # Listed in the week it happens, even if closed. Otherwise listed while open.
    edge: str = ""  # The range to show: "introduced" or "fixed".


CAME_BACK = Topic(
    "came-back",
    "Came back",
    "Fixed once, and failing again on the latest build.",
    lambda issue: issue.came_back,
    is_news=True,
    edge="introduced",
)
REGRESSIONS = Topic(
    "regressions",
    "New regressions",
    "Found this week to pass on an older build and fail on the latest.",
    lambda issue: issue.is_regression and not issue.came_back,
    is_news=True,
    edge="introduced",
)
CLOSABLE = Topic(
    "fixed",
    "Fixed, still open",
    "Failed as reported in our own run, and pass on the latest build. Consider closing.",
    lambda issue: issue.is_closable,
    edge="fixed",
)
TO_CONFIRM = Topic(
    "to-confirm",
    "Appear fixed",
    "Pass on the latest build, under an assumption. Ask the reporter to confirm.",
    lambda issue: issue.status == Status.FIXED and not (issue.is_closable or issue.has_problem),
    edge="fixed",
)
OTHER_PROBLEM = Topic(
    "changed",
    "Another problem now",
    "The reported failure is gone, but another shows. Keep open.",
    lambda issue: issue.status == Status.CHANGED or issue.has_problem,
)
DUPLICATES = Topic(
    "duplicates",
    "Likely duplicates",
    "Same signature and a compatible history.",
    lambda issue: bool(issue.duplicates),
)
NEEDS_REPRODUCER = Topic(
    "needs-reproducer",
    "Need a reproducer",
    "Ask for the IR and the command.",
    lambda issue: issue.reason in _NEEDS_IR,
)
NEEDS_DETAIL = Topic(
    "needs-detail",
    "Need one more detail",
    "The reporter could settle these by adding what is named.",
    lambda issue: bool(issue.asks) and issue.reason not in _NEEDS_IR,
)
OLDEST = Topic(
    "oldest",
    "Oldest still failing",
    "Open, and failing as reported on the latest build.",
    lambda issue: issue.status == Status.REPRODUCES,
)
# In the order of the weekly report.
ACTIONS = (
    CAME_BACK,
    REGRESSIONS,
    CLOSABLE,
    TO_CONFIRM,
    OTHER_PROBLEM,
    DUPLICATES,
    NEEDS_REPRODUCER,
    NEEDS_DETAIL,
)


def members(topic: Topic, issues: Sequence[StatusPeriod]) -> list[StatusPeriod]:
    """All of `issues` that are on a list, whichever week they joined it. A duplicate counts only if it is
    among them, since the reader may not see the others."""
    keys = {issue.key for issue in issues}
    return [
        issue
        for issue in filter(topic.applies, issues)
        if not issue.is_pull_request
        and (issue.is_open or topic.is_news)
        and (topic is not DUPLICATES or not keys.isdisjoint(issue.duplicates.split("\n")))
    ]
