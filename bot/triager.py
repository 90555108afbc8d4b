"""The one object that the command line, the workers and the scan triage with. It alone writes verdicts."""

import hashlib
import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from sqlalchemy import Engine

from bot import duplicates
from bot.commits import suspects
from bot.config import APP, Settings
from bot.services import Services
from db import checks, verdicts, what_ifs
from db.runs import StoredRuns
from reproducers.builds import flavour
from reproducers.builds.model import Build
from reproducers.builds.selection import Catalogue
from reproducers.builds.sources import artifacts
from reproducers.evaluate.session import Session
from reproducers.extract import Fetcher, read_report
from reproducers.model import (
    InfrastructureError,
    InputError,
    Kind,
    Range,
    Report,
    Status,
    Symptom,
    Thread,
    Verdict,
)
from reproducers.search import narrow
from reproducers.search.investigation import Investigation
from reproducers.search.plan import Between, Listener, Plan
from reproducers.verdict import judge, without_reproducer
from rules.toolchains import TOOLCHAINS

log = logging.getLogger(__name__)

FILL_SECONDS = 180  # For running the builds inside a failing stretch before a comment is posted.


@dataclass(frozen=True)
class Options:
    latest: str = ""
    sweep: bool = False
    device: str = ""  # A real Vulkan device. Empty means the setting, else lavapipe.
    online: bool = False  # Follow links, and use nightlies and git history.
    bounds: Range | None = None  # Search only from one of these builds to the other, and the latest.
    will_post: bool = False
    is_unattended: bool = False  # Registered builds are then used only to judge assertions.
    listener: Listener = lambda build, seen: None


class Triager:
    """Holds what triages share: the sandbox, the build listings and the cache. Safe across threads."""

    def __init__(self, settings: Settings, engine: Engine, options: Options) -> None:
        """`options` are the usual ones of its user. Each call is given its own."""
        self.settings, self.engine, self.options = settings, engine, options
        self.services = Services(settings, StoredRuns(engine))
        self._listing = threading.Lock()
        self._newest: dict[str, Build] = {}
        self._listed_at = -math.inf

    def triage(self, thread: Thread, options: Options) -> Verdict:
        """Reads, reruns, searches and stores. On an InfrastructureError or InputError nothing is stored."""
        with self.judged(thread, options) as (verdict, investigation):
            if options.online and investigation:
                reading = investigation.candidate.reading
                evidence = thread, verdict.signature, reading.ir, reading.commands
                edges = (
                    replace(edge, suspects=suspects(self.settings, edge, *evidence)) for edge in verdict.edges
                )
                verdict = replace(verdict, edges=tuple(edges))
        verdict = replace(verdict, duplicates=duplicates.find(self.engine, thread, verdict))
        if verdict.is_what_if or (thread.path and verdicts.is_from_github(self.engine, thread.key)):
            verdict = replace(verdict, is_what_if=True)
            what_ifs.save(self.engine, thread, verdict)
        else:
            verdicts.save(self.engine, thread, verdict)
            checks.mark_checked(self.engine, thread.key, self._fingerprint(thread, options), options.device)
        return verdict

    def check(self, thread: Thread, options: Options) -> Verdict:
        """Triages only if something has changed."""
        return self.current(thread, options) or self.triage(thread, options)

    def current(self, thread: Thread, options: Options) -> Verdict | None:
        """The standing verdict, if neither the text, the settings nor the latest build has changed since.

        One from a real GPU stands until someone asks again: lavapipe must not overrule it.
        """
        stored, check = verdicts.load(self.engine, thread.key), checks.load(self.engine, thread.key)
        if stored is None:
            return None
        before, verdict = stored
        if check.device and not options.device:
            return verdict
        # A verdict that was made for posting has run more builds, so it also serves where none is posted.
        ways = options, replace(options, will_post=True)
        if check.fingerprint not in (self._fingerprint(thread, way) for way in ways):
            return None
        if verdict.status is not Status.NO_REPRODUCER and not self._has_newest_build(verdict):
            return None
        if before.is_open != thread.is_open:
            verdicts.set_open(self.engine, thread.key, thread.is_open)
        return verdict

    def newest_builds(self, not_before: float = 0) -> dict[str, Build]:
        """Each toolchain's latest build, as listed at the time `not_before` or later. Empty if unknown."""
        with self._listing:
            if self._listed_at < not_before:
                try:
                    self._newest = {name: self._list_newest(name) for name in TOOLCHAINS}
                except InfrastructureError as error:
                    log.warning("The builds could not be listed: %s", error)
                    self._newest = {}
                self._listed_at = max(time.time(), not_before)
            return self._newest

    def reduce(self, thread: Thread, options: Options, seconds: float) -> str:
        """A lit test that shows the failure. Raises InputError when no build fails as reported."""
        from reproducers.reduce import reduce  # noqa: PLC0415 (NumPy)

        with self.judged(thread, options) as (verdict, investigation):
            if investigation is None:
                raise InputError("There is nothing to reduce: the thread holds no reproducer.")
            return reduce(investigation, verdict.status is Status.FIXED, seconds)

    def export(self, thread: Thread, options: Options, folder: Path) -> None:
        from reproducers.export.folder import export  # noqa: PLC0415 (NumPy)

        with self.judged(thread, options) as (_, investigation):
            if investigation is None:
                raise InputError("There is nothing to export: the thread holds no reproducer.")
            export(investigation, folder)

    @contextmanager
    def judged(self, thread: Thread, options: Options) -> Iterator[tuple[Verdict, Investigation | None]]:
        """None when there is nothing to run. Within the block, the investigation can be run further."""
        report = read_report(thread, self._fetcher() if options.online else None)
        if not report.readings:
            yield without_reproducer(report), None
            return
        with self.services.session(report.toolchain, options.device, online=options.online) as session:
            plan, is_what_if = self._plan(session, report, options)
            verdict, investigation = judge(session, report, plan)
            if verdict.witness is None and report.symptom and report.symptom.kind is Kind.CRASH:
                # The reporter's build may have had assertions, which change how a program goes wrong.
                checked = _as_assertion(report)
                other, _ = self._plan(session, checked, options)
                if other.builds != plan.builds and (again := judge(session, checked, other))[0].witness:
                    verdict, investigation = again
            yield replace(verdict, is_what_if=is_what_if, newest_listed=plan.builds[-1].name), investigation

    def _plan(self, session: Session, report: Report, options: Options) -> tuple[Plan, bool]:
        """Also says whether its builds are other than those that a standing verdict is made on."""
        is_assertion = bool(report.symptom and report.symptom.is_assertion)
        local = self.services.local_builds(report.toolchain)
        trusted = [build for build in local if is_assertion and flavour.has_assertions(session.runner, build)]
        usual = Catalogue(session.source, _nightlies(session), trusted, is_assertion)
        asked = usual if options.is_unattended and not options.bounds else replace(usual, local=local)
        builds = asked.history(options.latest, options.bounds)
        fill_seconds = FILL_SECONDS * options.will_post
        finer = self._finer_sources(usual) if options.online else ()
        plan = Plan(tuple(builds), self.settings.stride, options.sweep, fill_seconds, finer, options.listener)
        return plan, [build.name for build in builds] != [build.name for build in usual.history()]

    def _finer_sources(self, catalogue: Catalogue) -> tuple[Between, ...]:
        from bot.github.reader import RepoReader  # noqa: PLC0415 (PyGithub)

        github = RepoReader(self.settings, catalogue.source.toolchain.repo)
        return narrow.nightlies(catalogue.nightlies), partial(artifacts.builds_between, github)

    def _fetcher(self) -> Fetcher:
        from bot.links import LinkFetcher  # noqa: PLC0415 (requests)

        return LinkFetcher(self.settings)

    def _list_newest(self, toolchain: str) -> Build:
        with self.services.session(toolchain, fresh=True, online=self.options.online) as session:
            if self.options.is_unattended:
                with suppress(InfrastructureError):
                    session.source.keep_nightlies()
            return Catalogue(session.source, _nightlies(session)).history()[-1]

    def _has_newest_build(self, verdict: Verdict) -> bool:
        """While the nightlies cannot be listed, a verdict on one is not traded for an older build's."""
        newest = self.newest_builds().get(verdict.toolchain)
        if not newest or not verdict.latest:
            return False
        names = {build.name for build in (newest, *newest.fallbacks)}
        is_newer = bool(verdict.latest_date and newest.date and verdict.latest_date > newest.date)
        return is_newer or not names.isdisjoint((verdict.latest, verdict.newest_listed))

    @cached_property
    def _setup(self) -> object:
        settings = self.settings
        rules = [path.read_bytes() for path in settings.rule_paths]
        return version(APP), rules, settings.limits, settings.stride, settings.device, settings.builds.local

    def _fingerprint(self, thread: Thread, options: Options) -> str:
        text = replace(thread, repo="", is_open=True, is_private=False)
        how = options.latest, options.device, options.online, options.will_post, self._setup
        return hashlib.sha256(msgspec.json.encode([text, how])).hexdigest()


def _as_assertion(report: Report) -> Report:
    def marked(symptom: Symptom | None) -> Symptom | None:
        return replace(symptom, is_assertion=True) if symptom else None

    readings = tuple(replace(each, symptom=marked(each.symptom)) for each in report.readings)
    return replace(report, symptom=marked(report.symptom), readings=readings, alternatives=())


def _nightlies(session: Session) -> list[Build]:
    with suppress(InfrastructureError):  # The verdict then names a release as the latest.
        return session.source.nightlies()
    return []
