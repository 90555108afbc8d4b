"""IREE: releases from a package index, nightlies from a find-links page."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from reproducers.builds import wheels
from reproducers.builds.model import Build
from reproducers.builds.wheels import Wheel
from reproducers.model import Command
from reproducers.running.runner import BUILD_FOLDER, Runner
from reproducers.sandbox.job import Job
from reproducers.toolchains.base import Toolchain, parser_options
from rules.model import version_key

# The packages were renamed for 2.9.0.
COMPILERS = ("iree-compiler", "iree-base-compiler")
RUNTIMES = ("iree-runtime", "iree-base-runtime")
# The releases of 2022 have other tools and runner flags, and no rule was measured on them.
OLDEST = version_key("20230209.425")


class Iree(Toolchain):
    name = "iree"
    repo = "iree-org/iree"

    def releases(self, runner: Runner) -> list[Build]:
        index = self.sources.wheel_index
        ask = partial(wheels.list_index, index, COMPILERS + RUNTIMES)
        listed = self.sources.listings.get((self.name, index, wheels.HOST), list[Wheel], ask)
        return self._builds([wheel for wheel in listed if "rc" not in wheel.version], is_release=True)

    def nightlies(self) -> list[Build]:
        page = self.sources.nightly_page
        listed = self.sources.listings.get((page, wheels.HOST), list[Wheel], partial(wheels.list_page, page))
        return self._builds([wheel for wheel in listed if _date_in(wheel.version)], is_release=False)

    def identify(self, build: Build, runner: Runner) -> Build:
        """A release is a promoted nightly, whose date is in its version file."""
        if build.commit:
            return build
        text = runner.run(build, Job(("cat", f"{BUILD_FOLDER}/iree/compiler/version.py"))).stdout
        commit = re.search(r'"IREE": "(\w+)"', text)
        date = _date_in(text) if build.is_release else None
        return replace(build, commit=commit[1] if commit else "", date=date or build.date)

    def syntax_checks(self, command: Command) -> tuple[Command, ...]:
        """Releases before 20240828 have no iree-opt."""
        return (
            Command("iree-opt", parser_options(command)),
            Command("iree-compile", ("--iree-input-type=none", "--compile-to=input")),
        )

    def _builds(self, listed: list[Wheel], is_release: bool) -> list[Build]:
        """A compiler is paired with its own runtime, or for a patch release with the one before."""
        listed = sorted(listed, key=lambda wheel: version_key(wheel.version))
        runtimes = {wheel.version: wheel for wheel in listed if wheel.project in RUNTIMES}
        series = {version_key(version)[:3]: wheel for version, wheel in runtimes.items() if is_release}
        builds = []
        for wheel in listed:
            runtime = runtimes.get(wheel.version) or series.get(version_key(wheel.version)[:3])
            if wheel.project in COMPILERS and runtime and version_key(wheel.version) >= OLDEST:
                date = _date_in(wheel.version) or wheel.uploaded
                packages = wheel.package, runtime.package
                builds.append(Build(self.name, wheel.version, wheel.version, date, *packages, "", is_release))
        return builds


def _date_in(text: str) -> datetime | None:
    match = re.search(r'(?:^|rc|")(20\d\d)([01]\d)([0-3]\d)\b', text)
    return datetime(int(match[1]), int(match[2]), int(match[3]), tzinfo=UTC) if match else None
