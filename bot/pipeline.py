"""The one function that the command line, the webhook and the scan all call."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sqlalchemy import Engine

from bot import duplicates
from bot.config import Settings
from bot.workshop import TOOLCHAINS, Workshop
from db import verdicts as store
from db.runs import StoredRuns
from reproducers import verdicts
from reproducers.builds import history
from reproducers.builds.model import Build
from reproducers.extract import read_report
from reproducers.investigation import Investigation, Plan, investigate
from reproducers.model import Fault, Fetcher, InputError, Range, Report, Thread, Verdict
from reproducers.running.lab import Lab
from reproducers.search import narrow
from reproducers.search.probes import Listener
from rules.model import version_key


@dataclass(frozen=True)
class Options:
    latest: str = ""
    sweep: bool = False
    device: str = ""  # A real Vulkan device. Empty means the setting, else lavapipe.
    online: bool = False  # Follow links, and use nightlies and git history.
    bounds: Range | None = None  # Search only from one of these builds to the other, and the latest.
    listener: Listener = lambda build, seen: None


class Triager:
    """Holds what triages share: the sandbox, the build listings and cache. Safe across threads."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings
        self._engine = engine
        self._workshop = Workshop(settings, StoredRuns(engine))

    def triage(self, thread: Thread, options: Options) -> Verdict:
        """Reads, reruns, searches and stores. Raises Fault or InputError, and then stores nothing."""
        with self.investigation(thread, options) as (report, investigation):
            verdict = (
                verdicts.of(report, investigation) if investigation else verdicts.without_reproducer(report)
            )
        if options.online and investigation and verdict.edges:
            from bot.history import suspects

            reproducer = investigation.trial.reproducer
            evidence = thread, verdict.signature, reproducer.ir, reproducer.commands
            edges = (
                replace(edge, suspects=suspects(self._settings, edge, *evidence)) for edge in verdict.edges
            )
            verdict = replace(verdict, edges=tuple(edges))
        verdict = replace(verdict, duplicates=duplicates.find(self._engine, thread, verdict))
        store.save(self._engine, thread, verdict)
        return verdict

    def newest_builds(self, options: Options) -> dict[str, str]:
        """The name of each toolchain's latest build, freshly listed."""
        newest = {}
        for toolchain in TOOLCHAINS:
            with self._workshop.lab(toolchain, fresh=True) as lab:
                newest[toolchain] = self._plan(lab, options).builds[-1].name
        return newest

    def reduce(self, thread: Thread, options: Options, seconds: float) -> str:
        """A lit test that shows the failure. Raises InputError when no build fails as reported."""
        from reproducers.reduce import reduce

        with self.investigation(thread, options) as (_, investigation):
            if investigation is None:
                raise InputError("There is nothing to reduce: the thread holds no reproducer.")
            return reduce(investigation, seconds)

    def export(self, thread: Thread, options: Options, folder: Path) -> None:
        from reproducers.export import export

        with self.investigation(thread, options) as (_, investigation):
            if investigation is None:
                raise InputError("There is nothing to export: the thread holds no reproducer.")
            export(investigation, folder)

    @contextmanager
    def investigation(
        self, thread: Thread, options: Options
    ) -> Iterator[tuple[Report, Investigation | None]]:
        """None when there is nothing to run. Within the block, its trial can be run further."""
        report = read_report(thread, self._fetcher() if options.online else None)
        if not report.candidates:
            yield report, None
            return
        with self._workshop.lab(report.toolchain, options.device) as lab:
            plan = replace(self._plan(lab, options), is_patch=bool(thread.patch))
            yield report, investigate(lab, report, plan)

    def _plan(self, lab: Lab, options: Options) -> Plan:
        nightlies: list[Build] = []
        finer: list[narrow.Between] = []
        if options.online:
            from bot.artifacts import builds_between

            with suppress(Fault):  # The verdict then names a release as the latest.
                nightlies = lab.toolchain.nightlies()
            finer = [narrow.nightlies(nightlies), partial(builds_between, self._settings)]
        local = self._workshop.local_builds(lab.toolchain.name)
        main_line = lab.toolchain.main_line(list(lab.releases))
        newer = [b for b in nightlies[-1:] if version_key(b.version) > version_key(main_line[-1].version)]
        builds, known = history.in_order([*main_line, *newer, *local]), [*nightlies, *lab.releases, *local]
        if options.latest:
            builds = history.up_to(builds, history.named(known, options.latest))
        if options.bounds:
            # The latest stays: the status is always about it.
            ends = [history.named(known, name) for name in options.bounds]
            builds = history.in_order([*history.between(builds, ends), builds[-1]])
        return Plan(
            tuple(builds), self._settings.stride, options.sweep, tuple(finer), listener=options.listener
        )

    def _fetcher(self) -> Fetcher:
        from bot.links import LinkFetcher

        return LinkFetcher(self._settings)
