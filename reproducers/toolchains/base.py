"""What the rest of the bot needs to know about a compiler."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from reproducers.builds.conda import Channel
from reproducers.builds.listings import Listings
from reproducers.builds.model import Build
from reproducers.model import Command
from reproducers.running.runner import Runner

# Options that change how IR is read, and so belong in a syntax check too.
PARSER_OPTIONS = ("allow-unregistered-dialect", "split-input-file", "no-implicit-module")


@dataclass(frozen=True)
class Sources:
    listings: Listings
    conda: Channel
    wheel_index: str = ""
    nightly_page: str = ""


class Toolchain(ABC):
    name: str
    repo: str

    def __init__(self, sources: Sources) -> None:
        self.sources = sources

    @abstractmethod
    def releases(self, runner: Runner) -> list[Build]:
        """In any order; of two with one name, the later is preferred."""

    def nightlies(self) -> list[Build]:
        """Oldest first."""
        return []

    def main_line(self, releases: list[Build]) -> list[Build]:
        """Those of `releases`, oldest first, that follow from one another."""
        return releases

    def identify(self, build: Build, runner: Runner) -> Build:
        """With the commit and date that only the installed build knows."""
        return build

    def failing_pass_option(self, build: Build) -> str:
        """The option that makes a log name the pass that failed."""
        return "mlir-print-ir-after-failure"

    @abstractmethod
    def syntax_checks(self, command: Command) -> tuple[Command, ...]:
        """Commands that only parse and verify; the first whose tool a build has is used."""


def parser_options(command: Command) -> tuple[str, ...]:
    return tuple(f"--{option}" for option in PARSER_OPTIONS if command.values(option))
