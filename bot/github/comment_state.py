"""The state kept in the comment's marker, and the changes of it that are worth a notification."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec

from bot.github.model import MARKER
from bot.markdown import code
from reproducers.builds.model import date_in
from reproducers.model import Status, Verdict
from rules.model import version_key

VERDICT_MARKER = f"{MARKER}:verdict "
_STATE = re.compile(re.escape(VERDICT_MARKER) + r"(\{.*?\}) -->")
# A build's date is only a day, and a fix can take a while to reach the build.
FIX_ARRIVES_WITHIN = timedelta(days=2)


@dataclass(frozen=True)
class CommentState:
    """Whether the bug was there on the newest build on which that could be told."""

    version: int = 1
    build: str = ""
    failing: bool = False
    date: datetime | None = None  # Of the build's source.

    @staticmethod
    def read(body: str) -> CommentState:
        match = _STATE.match(body)
        try:
            state = msgspec.json.decode(match[1] if match else "{}", type=CommentState)
        except msgspec.DecodeError:
            return CommentState()
        return state if state.version == CommentState.version else CommentState()

    def marker(self) -> str:
        state = msgspec.json.encode(self).decode().replace(">", "\\u003e")
        return f"{VERDICT_MARKER}{state} -->"

    def after(self, verdict: Verdict) -> CommentState:
        """A verdict on an older build says nothing about today."""
        told = verdict.status in (Status.REPRODUCES, Status.FIXED) or (
            verdict.status is Status.CHANGED and not self.build
        )
        if not told or not verdict.latest or self._is_newer_than(verdict):
            return self
        failing = verdict.status is not Status.FIXED
        return CommentState(build=verdict.latest, failing=failing, date=verdict.latest_date)

    def fails_after(self, completed_at: datetime | None) -> bool:
        """Whether a build that should hold the fix for an issue closed at that time still fails."""
        date = self.date or date_in(self.build)
        return bool(self.failing and date and completed_at and date > completed_at + FIX_ARRIVES_WITHIN)

    def _is_newer_than(self, verdict: Verdict) -> bool:
        """By source: a release can be older than the nightlies that came out before it."""
        date = self.date or date_in(self.build)
        if date and verdict.latest_date:
            return date > verdict.latest_date
        return bool(self.build) and version_key(self.build) > version_key(verdict.latest or "")


def not_fixed(verdict: Verdict, completed_at: datetime | None) -> str:
    """A sentence if the issue was closed as completed, and a later build fails as reported."""
    state = CommentState().after(verdict)
    if verdict.status is not Status.REPRODUCES or not state.fails_after(completed_at):
        return ""
    return (
        f"**Closed, but it still fails.** It was closed as completed on {completed_at:%Y-%m-%d}, "
        f"and fails as reported on {code(state.build)}, whose source is newer."
    )


def news(before: CommentState, verdict: Verdict, is_open: bool) -> str:
    """A sentence if a newer build changed the answer. An edited report is no news to its readers."""
    now = before.after(verdict)
    is_same_source = now.build == before.build or (now.date is not None and now.date == before.date)
    if not before.build or is_same_source or now.failing == before.failing:
        return ""
    old, new = code(before.build), code(now.build)
    if now.failing:
        return f"**This came back.** It passed on {old} and fails as reported on {new}."
    if not is_open:
        return ""
    if verdict.closable:
        return f"**Now fixed.** It failed on {old} and passes on {new}."
    if not verdict.has_problem:
        return f"**This appears fixed.** It failed on {old} and passes on {new}."
    return f"**The reported failure is gone** on {new}, but that build shows another problem."
