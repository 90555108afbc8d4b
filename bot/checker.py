"""Triages and publishes only what changed. The workers and the scan share it."""

import hashlib
import logging
import math
import threading
import time
from dataclasses import replace
from importlib.metadata import version

import msgspec
from sqlalchemy import Engine

from bot.config import Settings
from bot.pipeline import Options, Triager
from db import checks, verdicts
from reproducers.model import Fault, Status, Thread, Verdict
from rules.model import version_key

log = logging.getLogger(__name__)


class Checker:
    """Safe across threads."""

    def __init__(self, settings: Settings, engine: Engine, options: Options) -> None:
        self.settings, self.engine, self.options = settings, engine, options
        self.triager = Triager(settings, engine)
        rules = [path.read_bytes() for path in settings.rule_paths]
        self._setup = version("mlir-triage"), rules, settings.limits, settings.stride, settings.device
        self._listing = threading.Lock()
        self._newest: dict[str, str] = {}
        self._listed_at = -math.inf

    def newest_builds(self, not_before: float = 0) -> dict[str, str]:
        """Each toolchain's latest build, as listed at the time `not_before` or later. Empty if unknown."""
        with self._listing:
            if self._listed_at < not_before:
                try:
                    self._newest = self.triager.newest_builds(self.options)
                except Fault as fault:
                    log.warning("The builds could not be listed: %s", fault)
                    self._newest = {}
                self._listed_at = max(time.time(), not_before)
            return self._newest

    def current(self, thread: Thread, options: Options) -> Verdict | None:
        """The stored verdict, if neither the text, the settings nor the latest build has changed since."""
        stored = verdicts.load(self.engine, thread.key)
        if stored is None:
            return None
        before, verdict = stored
        if checks.load(self.engine, thread.key).fingerprint != self._fingerprint(thread, verdict, options):
            return None
        follows_builds = verdict.status is not Status.NO_REPRODUCER and not options.latest
        if follows_builds and not self._has_newest_build(verdict):
            return None
        if before.is_open != thread.is_open:
            verdicts.set_open(self.engine, thread.key, thread.is_open)
        return verdict

    def triage(self, thread: Thread, options: Options) -> Verdict:
        verdict = self.triager.triage(thread, options)
        checks.mark_checked(
            self.engine, thread.key, self._fingerprint(thread, verdict, options), options.device
        )
        return verdict

    def check(self, thread: Thread, options: Options) -> Verdict:
        return self.current(thread, options) or self.triage(thread, options)

    def is_published(self, thread: Thread) -> bool:
        """Whether `publish` has already dealt with the stored verdict."""
        check = checks.load(self.engine, thread.key)
        return check.published == _edition(check, thread)

    def publish(self, thread: Thread, verdict: Verdict, asked: bool = False) -> str | None:
        from bot.github.comments import publish

        edition = _edition(checks.load(self.engine, thread.key), thread)
        url = publish(self.settings, self.engine, thread, verdict, asked)
        checks.mark_published(self.engine, thread.key, edition)
        return url

    def _has_newest_build(self, verdict: Verdict) -> bool:
        """While the nightlies cannot be listed, a verdict on one is not traded for an older build's."""
        newest = self.newest_builds().get(verdict.toolchain)
        if not newest or not verdict.latest:
            return False
        return newest in (verdict.latest, *verdict.gaps) or version_key(verdict.latest) > version_key(newest)

    def _fingerprint(self, thread: Thread, verdict: Verdict, options: Options) -> str:
        """Takes in the verdict too, which `triage rerun` may have replaced."""
        text = replace(thread, repo="", is_open=True, is_private=False)
        how = options.latest, options.device, options.online, self._setup
        return hashlib.sha256(msgspec.json.encode([text, how, verdict.latest, verdict.status])).hexdigest()


def _edition(check: checks.Check, thread: Thread) -> str:
    return f"{check.fingerprint} {'open' if thread.is_open else 'closed'}"
