"""IREE: releases from a package index, nightlies from a find-links page."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from reproducers.builds import wheels
from reproducers.builds.model import Build, date_in
from reproducers.builds.sources.base import BuildSource
from reproducers.builds.wheels import Wheel
from reproducers.model import BuildUnavailable
from rules.model import version_key
from rules.toolchains import IREE

# The packages were renamed for 2.9.0.
COMPILERS = ("iree-compiler", "iree-base-compiler")
RUNTIMES = ("iree-runtime", "iree-base-runtime")


class IreeBuilds(BuildSource):
    toolchain = IREE

    def _list(self) -> list[Build]:
        index = self.hosts.wheel_index
        ask = partial(wheels.list_index, index, COMPILERS + RUNTIMES)
        listed = self.hosts.listings.get((IREE.name, index, wheels.HOST), list[Wheel], ask)
        return _builds([wheel for wheel in listed if "rc" not in wheel.version], is_release=True)

    def nightlies(self) -> list[Build]:
        page = self.hosts.nightly_page
        ask = partial(wheels.list_page, page)
        listed = self.hosts.listings.get((page, wheels.HOST), list[Wheel], ask) if page else []
        dated = [wheel for wheel in listed if date_in(wheel.version)]
        return sorted(_builds(dated, is_release=False), key=lambda build: str(build.date))

    def identify(self, build: Build) -> Build:
        """A release is a promoted nightly, whose date is in its version file."""
        if build.commit:
            return build
        forever = replace(self.hosts.listings, max_age_seconds=math.inf)
        text = ""
        with suppress(BuildUnavailable):
            text = forever.get(("version file", build.compiler.id), str, partial(self._version_file, build))
        commit = re.search(r'"IREE": "(\w+)"', text)
        date = date_in(text) if build.is_release else None
        return replace(build, commit=commit[1] if commit else "", date=date or build.date)

    def _version_file(self, build: Build) -> str:
        with self.runner.packages.use(build.compiler) as folder:
            file = folder / "iree/compiler/version.py"
            return file.read_text() if file.exists() else ""


def _builds(listed: list[Wheel], is_release: bool) -> list[Build]:
    """A compiler is paired with its own runtime, or for a patch release with the one before."""
    listed = sorted(listed, key=lambda wheel: version_key(wheel.version))
    runtimes = {wheel.version: wheel for wheel in listed if wheel.project in RUNTIMES}
    series = {version_key(version)[:3]: wheel for version, wheel in runtimes.items() if is_release}
    builds = []
    for wheel in listed:
        runtime = runtimes.get(wheel.version) or series.get(version_key(wheel.version)[:3])
        if wheel.project in COMPILERS and runtime and version_key(wheel.version) >= version_key(IREE.oldest):
            date = date_in(wheel.version) or wheel.uploaded
            packages = wheel.package, runtime.package
            builds.append(Build(IREE.name, wheel.version, wheel.version, date, *packages, "", is_release))
    return builds
