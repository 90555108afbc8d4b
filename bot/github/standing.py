"""The state kept in the comment's marker, and the changes of it that are worth a notification."""

import re
from dataclasses import dataclass

import msgspec

from bot.github.model import MARKER
from bot.markdown import code
from reproducers.model import Status, Verdict
from rules.model import version_key

VERDICT_MARKER = f"{MARKER}:verdict "
_STATE = re.compile(re.escape(VERDICT_MARKER) + r"(\{.*?\}) -->")


@dataclass(frozen=True)
class Standing:
    """Whether the bug was there on the newest build on which that could be told."""

    version: int = 1
    build: str = ""
    failing: bool = False

    @staticmethod
    def read(body: str) -> "Standing":
        match = _STATE.match(body)
        try:
            standing = msgspec.json.decode(match[1] if match else "{}", type=Standing)
        except msgspec.DecodeError:
            return Standing()
        return standing if standing.version == Standing.version else Standing()

    def marker(self) -> str:
        state = msgspec.json.encode(self).decode().replace(">", "\\u003e")
        return f"{VERDICT_MARKER}{state} -->"

    def after(self, verdict: Verdict) -> "Standing":
        """A verdict on an older build, as from a bounded bisect, says nothing about today."""
        told = verdict.status in (Status.REPRODUCES, Status.FIXED) or (
            verdict.status is Status.CHANGED and not self.build
        )
        if (
            not told
            or not verdict.latest
            or (self.build and version_key(verdict.latest) < version_key(self.build))
        ):
            return self
        return Standing(build=verdict.latest, failing=verdict.status is not Status.FIXED)


def news(before: Standing, verdict: Verdict, is_open: bool) -> str:
    """A sentence if a newer build changed the answer. An edited report is no news to its readers."""
    now = before.after(verdict)
    if not before.build or now.build == before.build or now.failing == before.failing:
        return ""
    old, new = code(before.build), code(now.build)
    if now.failing:
        return f"**This came back.** It passed on {old} and fails as reported on {new}."
    if not is_open:
        return ""
    if verdict.closable:
        return f"**Now fixed.** It failed on {old} and passes on {new}."
    return f"**The reported failure is gone** on {new}, but that build shows another problem."
