"""Upstream MLIR: the system's builds, conda-forge's, builds with assertions, and LLVM's trunk wheels."""

import itertools
import platform
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from reproducers.builds import flavour
from reproducers.builds.conda import CondaRelease
from reproducers.builds.local import local_package
from reproducers.builds.model import Build, Package, date_in
from reproducers.builds.mounts import BUILD_FOLDER
from reproducers.builds.sources import assertion_builds, trunk
from reproducers.builds.sources.base import BuildSource
from reproducers.model import BuildUnavailable, InfrastructureError
from rules.model import version_key
from rules.toolchains import MLIR, ToolRole

# LLVM branches a major version every six months, and a release holds the main branch as of that day.
# Upload dates say little about the source's age.
BRANCH_OF_14 = datetime(2022, 2, 1, tzinfo=UTC)
CADENCE = timedelta(days=181)
# Most trusted first. Only the system's have the test passes.
SYSTEM, CONDA, PORTABLE, PATCHED = ORIGINS = ("system", "conda", "assertions", "xtc")


class MlirBuilds(BuildSource):
    toolchain = MLIR

    def _list(self) -> list[Build]:
        builds = [*self._from_conda(), *self._from_system()]
        for source in (self._portable, self._patched):
            with suppress(InfrastructureError):  # Then a reported assertion is inconclusive, and says why.
                builds += source()
        return builds

    def main_line(self, releases: Sequence[Build], wants_assertions: bool = False) -> list[Build]:
        """Each major counts once. Its other packagings are fallbacks, for input that the first refuses."""

        def rank(build: Build) -> tuple[bool, int]:
            return build.expects_assertions != wants_assertions, ORIGINS.index(build.origin)

        line = []
        for _, branch in itertools.groupby(releases, lambda build: build.branch):
            first, *others = sorted({build.origin: build for build in branch}.values(), key=rank)
            line.append(replace(first, fallbacks=tuple(others)))
        return line

    def nightlies(self) -> list[Build]:
        builds = []
        for version, package in trunk.packages(self.hosts, self.runner.packages):
            date, commit = date_in(version) or BRANCH_OF_14, version.partition("+")[2]
            likely = f"{15 + (date - BRANCH_OF_14) // CADENCE}.0.0git"
            build = Build(MLIR.name, f"trunk-{version}", likely, date, package, package, commit, False)
            builds.append(replace(build, expects_assertions=True))
        return builds

    def keep_nightlies(self) -> None:
        trunk.keep_one_a_week(self.nightlies(), self.runner.packages)

    def identify(self, build: Build) -> Build:
        if not (build.is_release or build.is_local):
            with suppress(BuildUnavailable):
                return replace(build, version=flavour.llvm_version(self.runner, build) or build.version)
        return build

    def _from_conda(self) -> Iterator[Build]:
        channel = self.hosts.conda
        question, ask = (MLIR.name, channel.name, platform.machine()), partial(channel.releases, "mlir")
        for release in self.hosts.listings.get(question, list[CondaRelease], ask):
            if re.fullmatch(r"[\d.]+", release.version):
                name, spec = f"mlir-{release.version}", f"mlir =={release.version} {release.build}"
                # The development files are a gigabyte that no tool needs.
                package = channel.package(name, [spec], BUILD_FOLDER, without=("llvmdev", "llvm-tools"))
                yield _release(
                    release.version, Package(f"{name}-{release.sha256[:16]}", package.source), CONDA
                )

    def _from_system(self) -> Iterator[Build]:
        tool = MLIR.tool(ToolRole.OPTIMIZER)
        programs = [
            *Path("/usr/lib").glob(f"llvm*/bin/{tool}"),
            *map(Path, filter(None, [shutil.which(tool)])),
        ]
        for prefix in sorted({program.resolve().parent.parent for program in programs}):
            unnamed = _release("0", local_package(prefix), SYSTEM)
            version = flavour.llvm_version(self.runner, unnamed)
            if re.fullmatch(r"\d+\.\d+\.\d+", version):
                build = _release(version, unnamed.compiler, SYSTEM)
                yield replace(build, expects_assertions=flavour.has_assertions(self.runner, unnamed))

    def _portable(self) -> list[Build]:
        return [_release(*each, PORTABLE) for each in assertion_builds.portable(self.hosts)]

    def _patched(self) -> list[Build]:
        return [_release(*each, PATCHED) for each in assertion_builds.patched(self.hosts)]


def _release(version: str, package: Package, origin: str) -> Build:
    major = version_key(version)[1]
    is_flavoured = origin in (PORTABLE, PATCHED)
    return Build(
        MLIR.name,
        f"{version}+{origin}" if is_flavoured else version,
        version,
        BRANCH_OF_14 + CADENCE * (major - 14),
        package,
        package,
        f"llvmorg-{version}",
        branch=str(major),
        origin=origin,
        expects_assertions=is_flavoured,
        patched_by="Inria's XTC project" if origin == PATCHED else "",
    )
