"""Chooses the builds that a report is run on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.services import Services
from reproducers.builds import flavour
from reproducers.builds.model import Build
from reproducers.builds.selection import Catalogue
from reproducers.builds.sources import artifacts
from reproducers.evaluate.session import Session
from reproducers.model import Assumed, Assumption, InfrastructureError, Report
from reproducers.search import narrow
from reproducers.search.plan import Between
lazy from bot.github.reader import RepoReader


@dataclass(frozen=True)
class Planner:
    """Goes on without a source of builds that cannot be listed, and notes that in `unlisted`."""

    services: Services
    session: Session
    unlisted: list[Assumption] = field(default_factory=list)

    @cached_property
    def nightlies(self) -> list[Build]:
        try:
            return self.session.source.nightlies()
        except InfrastructureError:
            self._note("The nightly builds could not be listed, so only releases were run.")
            return []

    def catalogue(self, report: Report | None = None, with_local: bool = False) -> Catalogue:
        """Without `with_local`, registered builds are used only to judge assertions."""
        is_assertion = bool(report and report.symptom and report.symptom.is_assertion)
        local = self.services.local_builds(self.session.toolchain.name) if with_local or is_assertion else []
        usual = Catalogue(self.session.source, self.nightlies, local, is_assertion)
        if with_local:
            return usual
        return replace(
            usual, local=[build for build in local if flavour.has_assertions(self.session.runner, build)]
        )

    def finer_sources(self) -> tuple[Between, ...]:
        github = RepoReader(self.services.settings, self.session.toolchain.repo)

        def of_commits(older: Build, newer: Build) -> Sequence[Build]:
            try:
                return artifacts.builds_between(github, older, newer)
            except InfrastructureError:
                self._note(
                    "The builds of single commits could not be listed, so no range was narrowed to one."
                )
                return ()

        return narrow.nightlies(self.nightlies), of_commits

    def _note(self, text: str) -> None:
        self.unlisted.append(Assumption(Assumed.UNLISTED_BUILDS, text))
