"""The one object that the command line, the workers and the scan triage with. It alone writes verdicts."""

import hashlib
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import msgspec
from sqlalchemy import Engine

from bot import duplicates
from bot.commits import suspects
from bot.config import APP, Settings
from bot.plans import Planner
from bot.services import Services
from db import checks, verdicts, what_ifs
from db.runs import StoredRuns
from reproducers.builds.budget import Budget
from reproducers.builds.model import Build
from reproducers.evaluate.execution.devices import open_device
from reproducers.export.download import folders
from reproducers.extract import Fetcher, read_report
from reproducers.model import (
    Explanation,
    InfrastructureError,
    InputError,
    Kind,
    Observation,
    OutOfTime,
    Range,
    Report,
    Status,
    Symptom,
    Thread,
    Verdict,
)
from reproducers.search.candidate import Candidate
from reproducers.search.choice import Choice, choose
from reproducers.search.failure import Failure
from reproducers.search.investigation import Investigation, investigate
from reproducers.search.plan import Listener, Plan
from reproducers.verdict import finding_of, judge, without_reproducer
from rules.toolchains import LAVAPIPE, TOOLCHAINS
lazy from bot.links import LinkFetcher
lazy from reproducers.explain import Equipment, explain
lazy from reproducers.export.folder import export
lazy from reproducers.reduce import reduce
lazy from reproducers.reduce.guide import failing_part

log = logging.getLogger(__name__)

FILL_SHARE = 0.4  # Of the budget, for running the builds inside a failing stretch before a comment is posted.
LARGE_BYTES = 20_000  # From here on, cutting out the failing part costs less than it saves.
SECONDS_FOR_CAUSE = 20  # In a comment, for a small program. `triage explain` looks further.


@dataclass(frozen=True)
class Options:
    latest: str = ""
    sweep: bool = False
    device: str = ""  # A real Vulkan device. Empty means the setting, else lavapipe.
    online: bool = False  # Follow links, and use nightlies and git history.
    bounds: Range | None = None  # Search only from one of these builds to the other, and the latest.
    will_post: bool = False
    is_unattended: bool = False  # Registered builds are then used only to judge assertions.
    finding: bool = False  # Take up the problem that was found, in place of the reported failure.
    listener: Listener = lambda build, seen: None
    # Told what the witness and the latest build show, before the ranges are searched for.
    on_witness: Callable[[Observation, Observation], None] = lambda witness, latest: None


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
            if options.will_post and verdict.live and investigation:
                verdict = self._with_cause(thread, verdict, investigation)
            files = folders(investigation) if investigation and not verdict.is_what_if else None
            if options.online and investigation:
                reading = investigation.candidate.reading
                evidence = thread, verdict.signature, reading.ir, reading.commands
                edges = (
                    replace(edge, suspects=suspects(self.settings, edge, *evidence)) for edge in verdict.edges
                )
                verdict = replace(verdict, edges=tuple(edges))
        if options.finding:  # It is no verdict on the thread.
            return verdict
        verdict = replace(verdict, duplicates=duplicates.find(self.engine, thread, verdict))
        if verdict.is_what_if or (thread.path and verdicts.is_from_github(self.engine, thread.key)):
            verdict = replace(verdict, is_what_if=True)
            what_ifs.save(self.engine, thread, verdict)
        else:
            verdicts.save(self.engine, thread, verdict, folders=files)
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

    def explain(
        self, thread: Thread, options: Options, seconds: float, only_reported: bool = False
    ) -> Explanation:
        """Of the live failure, or else of a problem that the latest build has, or else of the fixed failure.

        Raises InputError when no build fails as reported.
        """
        report = self.read(thread, options)
        if not report.readings:
            raise InputError("There is nothing to explain: the thread holds no reproducer.")
        with self.planning(thread, report, options) as planner:
            choice = self.choose(planner, report, options)
            failure, finding = Failure.live(choice.candidate), None
            if not failure and not only_reported and (problem := finding_of(choice)):
                failure = finding = Failure.live(self.choose(planner, problem, options).candidate)
            failure = failure or Failure.newest(_search(choice.candidate), "explain")
            runner, support = planner.session.runner, self.services.support
            runner.budget = Budget()
            equipment = Equipment(
                support.validation_layers, lambda: open_device(LAVAPIPE, runner, support.vulkan)
            )
            found = explain(failure, seconds, equipment)
            return replace(
                found,
                finding=planner.session.translate(finding.evaluator.reading, finding.build.version)
                if finding
                else None,
            )

    def reduce(self, thread: Thread, options: Options, seconds: float) -> str:
        """A lit test that shows the failure. Raises InputError when no build fails as reported."""
        with self.judged(thread, options) as (_, investigation):
            if investigation is None:
                raise InputError("There is nothing to reduce: the thread holds no reproducer.")
            return reduce(Failure.newest(investigation, "reduce"), seconds)

    def export(self, thread: Thread, options: Options, folder: Path) -> None:
        with self.judged(thread, options) as (_, investigation):
            if investigation is None:
                raise InputError("There is nothing to export: the thread holds no reproducer.")
            export(investigation, folder)

    @contextmanager
    def judged(self, thread: Thread, options: Options) -> Iterator[tuple[Verdict, Investigation | None]]:
        """None when there is nothing to run. Within the block, the investigation can be run further."""
        report = self.read(thread, options)
        if not report.readings:
            yield without_reproducer(report), None
            return
        with self.planning(thread, report, options) as planner:
            choice = self.choose(planner, report, options)
            if options.finding:
                if (problem := finding_of(choice)) is None:
                    raise InputError(
                        "There is no finding: the latest build has no problem beyond the reported one."
                    )
                choice = self.choose(planner, problem, options)
            if (index := choice.candidate.witness) is not None:
                options.on_witness(choice.candidate.runs.observe(index), choice.candidate.latest)
            verdict, investigation = judge(choice, _search)
            usual = planner.catalogue(choice.report).history()
            asked = self._builds(planner, choice.report, options)
            unlisted = tuple(dict.fromkeys(planner.unlisted))
            verdict = replace(
                verdict,
                is_what_if=options.finding or [each.name for each in asked] != [each.name for each in usual],
                newest_listed=asked[-1].name,
                assumptions=(*verdict.assumptions, *unlisted),
                notes=(*verdict.notes, *(each.text for each in unlisted)),
            )
            planner.session.runner.budget = Budget()
            yield verdict, investigation

    def read(self, thread: Thread, options: Options) -> Report:
        return read_report(thread, self._fetcher() if options.online else None)

    @contextmanager
    def planning(self, thread: Thread, report: Report, options: Options) -> Iterator[Planner]:
        """A session for one thread, with its budget. A sweep is asked for by hand, and has none."""
        runs = StoredRuns(self.engine, thread.key)
        with self.services.session(
            report.toolchain, options.device, online=options.online, runs=runs
        ) as session:
            if not options.sweep:
                size = max(len(reading.program) for reading in report.readings)
                session.runner.budget = Budget(self.settings.limits.triage_seconds, size)
            yield Planner(self.services, session)

    def choose(self, planner: Planner, report: Report, options: Options) -> Choice:
        """The reading that shows the reported failure. It makes no search for the ranges."""

        def chosen(report: Report) -> Choice:
            builds = tuple(self._builds(planner, report, options))
            fill_seconds = FILL_SHARE * self.settings.limits.triage_seconds * options.will_post
            finer = planner.finer_sources() if options.online else ()
            plan = Plan(builds, self.settings.stride, options.sweep, fill_seconds, finer, options.listener)
            return choose(planner.session, report, plan)

        choice = chosen(report)
        if choice.candidate.witness is None and report.symptom and report.symptom.kind is Kind.CRASH:
            # The reporter's build may have had assertions, which change how a program goes wrong.
            checked = _as_assertion(report)
            is_other = self._builds(planner, checked, options) != self._builds(planner, report, options)
            if is_other and (again := chosen(checked)).candidate.witness is not None:
                return again
        return choice

    def _builds(self, planner: Planner, report: Report, options: Options) -> list[Build]:
        with_local = not options.is_unattended or options.bounds is not None
        return planner.catalogue(report, with_local).history(options.latest, options.bounds)

    def _with_cause(self, thread: Thread, verdict: Verdict, investigation: Investigation) -> Verdict:
        """As far as the budget allows. A nightly that fails as the one before it did keeps that one's."""
        failure, (_, before) = (
            Failure.newest(investigation, "explain"),
            verdicts.load(self.engine, thread.key) or (None, None),
        )
        is_alike = before and (before.signature, before.upgraded) == (verdict.signature, verdict.upgraded)
        if before and before.cause and is_alike and not failure.build.is_release:
            return replace(verdict, cause=before.cause, workarounds=before.workarounds)
        runner, left = failure.evaluator.session.runner, investigation.seconds_left
        runner.budget = Budget(left)
        with suppress(OutOfTime):
            found = explain(failure, min(left / 2, SECONDS_FOR_CAUSE + left / 10), None)
            verdict = replace(verdict, cause=found.cause, workarounds=found.workarounds)
        return verdict

    def _fetcher(self) -> Fetcher:
        return LinkFetcher(self.settings)

    def _list_newest(self, toolchain: str) -> Build:
        with self.services.session(toolchain, fresh=True, online=self.options.online) as session:
            if self.options.is_unattended:
                with suppress(InfrastructureError):
                    session.source.keep_nightlies()
            newest = Planner(self.services, session).catalogue().history()[-1]
            is_needed = self.options.is_unattended and not newest.is_release  # To tell a repeated commit.
            return replace(newest, commit=session.source.identify(newest).commit) if is_needed else newest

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


def _search(candidate: Candidate) -> Investigation:
    failure = Failure.witnessed(candidate)
    is_large = len(candidate.reading.program) > LARGE_BYTES and candidate.reading.kind is not Kind.HANG
    if not (failure and is_large) or candidate.plan.sweep:
        return investigate(candidate)
    return investigate(candidate, failing_part(failure))


def _as_assertion(report: Report) -> Report:
    def marked(symptom: Symptom | None) -> Symptom | None:
        return replace(symptom, is_assertion=True) if symptom else None

    readings = tuple(replace(each, symptom=marked(each.symptom)) for each in report.readings)
    return replace(report, symptom=marked(report.symptom), readings=readings, alternatives=())
