"""Selects the builds that one search runs on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reproducers.builds import history
from reproducers.builds.model import Build
from reproducers.builds.sources import BuildSource
from reproducers.model import Range

SPARE_NIGHTLIES = 3  # They stand in for the newest if its link is dead.


@dataclass(frozen=True)
class Catalogue:
    """Every build that a search of one toolchain could use."""

    source: BuildSource
    nightlies: Sequence[Build] = ()
    local: Sequence[Build] = ()
    wants_assertions: bool = False

    def history(self, latest: str = "", bounds: Range | None = None) -> list[Build]:
        """The releases, the newest nightly if its source is newer still, and the local builds. Oldest first.

        `latest` cuts off what comes after that build. `bounds` keeps only the builds from one of them to
        the other, and the latest, since the status is always about it.
        """
        builds = self.source.main_line(self.source.releases, self.wants_assertions)
        for newest in self.nightlies[-1:]:
            release = builds[-1]
            spares = [
                each
                for each in self.nightlies[-1 - SPARE_NIGHTLIES : -1]
                if each.date and release.date and each.date > release.date
            ]
            nightly = replace(newest, fallbacks=tuple(reversed(spares)))
            with_nightly = self._with(builds, nightly)
            is_newer = with_nightly[-1] is nightly and nightly.date != self.source.identify(release).date
            builds = with_nightly if is_newer else builds
        for build in self.local:
            builds = self._with(builds, build)
        if latest:
            last = self.named(latest)
            builds = self._with(builds, last)
            builds = builds[: builds.index(last) + 1]
        if bounds:
            ends = [self.named(name) for name in bounds]
            for end in ends:
                builds = (
                    [*self._with(builds[:-1], end), builds[-1]] if end.name != builds[-1].name else builds
                )
            places = [at for at, build in enumerate(builds) if build.name in (end.name for end in ends)]
            builds = [*builds[:-1][min(places) : max(places) + 1], builds[-1]]
        return builds

    def between(self, one: Build, other: Build) -> list[Build]:
        """The two builds and the releases between them, oldest first."""
        line = self._with(
            self._with(self.source.main_line(self.source.releases, self.wants_assertions), one), other
        )
        if one not in line:  # Both are of one release branch.
            return history.in_order([one, other])
        first, last = sorted(map(line.index, (one, other)))
        return line[first : last + 1]

    def named(self, name: str) -> Build:
        """A version means that release in any flavour."""
        releases = self.source.main_line(history.matching(self.source.releases, name), self.wants_assertions)
        return releases[-1] if releases else history.named([*self.nightlies, *self.local], name)

    def _with(self, builds: Sequence[Build], build: Build) -> list[Build]:
        return history.inserted(builds, build, self.source.identify)
