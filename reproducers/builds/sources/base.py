"""What the rest of the bot asks about a toolchain's builds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from reproducers.builds import history
from reproducers.builds.conda import Channel
from reproducers.builds.listings import Listings
from reproducers.builds.model import Build
from reproducers.builds.runner import Runner
from rules.model import version_key
from rules.toolchains import Toolchain


@dataclass(frozen=True)
class Hosts:
    """Where builds are listed. An empty address turns that source off, except for the wheel index."""

    listings: Listings
    conda: Channel
    wheel_index: str = ""  # Empty means PyPI.
    nightly_page: str = ""
    trunk_page: str = ""
    assertion_manifest: str = ""
    uses_patched_builds: bool = True


class BuildSource(ABC):
    toolchain: ClassVar[Toolchain]

    def __init__(self, hosts: Hosts, runner: Runner) -> None:
        self.hosts, self.runner = hosts, runner

    @cached_property
    def releases(self) -> list[Build]:
        """Every packaging of every release, oldest first."""
        oldest = version_key(self.toolchain.oldest)
        return history.in_order([build for build in self._list() if version_key(build.version) >= oldest])

    @abstractmethod
    def _list(self) -> list[Build]:
        """The releases, in any order."""

    @abstractmethod
    def nightlies(self) -> list[Build]:
        """Builds of the main branch, oldest first."""

    @abstractmethod
    def identify(self, build: Build) -> Build:
        """With the version, commit and date that only the installed build knows."""

    def main_line(self, releases: Sequence[Build], wants_assertions: bool = False) -> list[Build]:
        """One build for each point of history among `releases`, oldest first."""
        return list(releases)

    def keep_nightlies(self) -> None:  # noqa: B027
        """Installs those that would otherwise be lost when their host deletes them."""
