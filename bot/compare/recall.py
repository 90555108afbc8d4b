"""Finds the reading that shows an issue's bug, without the search for its ranges."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from bot.triager import Options, Triager
from db.runs import StoredRuns
from reproducers.builds import flavour
from reproducers.builds.model import Build
from reproducers.builds.selection import Catalogue
from reproducers.compare.reproducer import Reproducer
from reproducers.evaluate.session import Session
from reproducers.extract import read_report
from reproducers.model import InfrastructureError, InputError, Kind, Report, Thread, Verdict
from reproducers.search.candidate import Candidate
from reproducers.search.choice import choose
from reproducers.search.plan import Plan


class Recall(ExitStack):
    """Holds the sessions and histories that many issues share. Safe across threads."""

    def __init__(self, triager: Triager) -> None:
        super().__init__()
        self._triager = triager
        self._lock = threading.RLock()
        self._sessions: dict[tuple[str, str, bool], Session] = {}
        self._histories: dict[tuple[str, bool, bool, str], tuple[Build, ...]] = {}

    def read(self, thread: Thread, online: bool) -> Report:
        if not online:
            return read_report(thread, None)
        from bot.links import LinkFetcher  # noqa: PLC0415 (requests)

        return read_report(thread, LinkFetcher(self._triager.settings))

    @contextmanager
    def reproducer(
        self,
        thread: Thread,
        report: Report,
        options: Options,
        verdict: Verdict | None,
        more: Build | None = None,
    ) -> Iterator[Reproducer]:
        """On the history that `verdict` was made on, so that the stored runs answer.

        The witness may also be on `more`, if no listed build has the bug. `report` has a reading.
        """
        shared = self._session(report.toolchain, options)
        runs = StoredRuns(self._triager.engine, thread.key)
        with ExitStack() as stack:
            own = stack.enter_context(self._triager.services.session(report.toolchain, runs=runs))
            session = replace(shared, runner=own.runner)
            builds = self._history(report, options, verdict.latest or "" if verdict else "")
            plan = Plan(builds, self._triager.settings.stride, listener=options.listener)
            candidate = choose(session, report, plan).candidate
            if candidate.witness is None and more:
                wider = choose(session, report, replace(plan, builds=(*builds, more))).candidate
                candidate = candidate if wider.witness is None else wider
            is_crash = report.symptom and report.symptom.kind is Kind.CRASH
            if candidate.witness is None and (is_crash or (verdict and verdict.witness)):
                # A whole triage tries more, such as builds with assertions.
                _, investigation = stack.enter_context(self._triager.judged(thread, options))
                candidate = _with_witness(investigation.candidate if investigation else None) or candidate
            is_flaky = bool(verdict and any(finding.code == "flaky" for finding in verdict.findings))
            yield Reproducer(candidate, (*candidate.reading.assumptions, *report.assumptions), is_flaky)

    def _session(self, toolchain: str, options: Options) -> Session:
        key = toolchain, options.device, options.online
        with self._lock:
            if key not in self._sessions:
                session = self._triager.services.session(toolchain, options.device, online=options.online)
                self._sessions[key] = self.enter_context(session)
            return self._sessions[key]

    def _history(self, report: Report, options: Options, latest: str) -> tuple[Build, ...]:
        """Up to `latest`, if that is still listed."""
        is_assertion = bool(report.symptom and report.symptom.is_assertion)
        key = report.toolchain, options.online, is_assertion, latest
        with self._lock:
            if key not in self._histories:
                session = self._session(report.toolchain, options)
                local = self._triager.services.local_builds(report.toolchain) if is_assertion else []
                trusted = [build for build in local if flavour.has_assertions(session.runner, build)]
                catalogue = Catalogue(session.source, (), trusted, is_assertion)
                with suppress(InfrastructureError):
                    catalogue = replace(catalogue, nightlies=session.source.nightlies())
                builds = catalogue.history()
                with suppress(InputError):
                    builds = catalogue.history(latest)
                self._histories[key] = tuple(builds)
            return self._histories[key]


def _with_witness(candidate: Candidate | None) -> Candidate | None:
    return candidate if candidate and candidate.witness is not None else None
