"""Upstream MLIR: conda-forge's builds, and any mlir-opt installed on the system."""

import platform
import re
import shutil
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from reproducers.builds.conda import CondaRelease
from reproducers.builds.local import local_package
from reproducers.builds.model import Build, Package
from reproducers.model import Command
from reproducers.running.runner import BUILD_FOLDER, Runner
from reproducers.sandbox.job import Job
from reproducers.toolchains.base import Toolchain, parser_options
from rules.model import version_key

# LLVM branches a major version every six months. Upload dates say little about the source's age.
BRANCH_OF_14 = datetime(2022, 2, 1, tzinfo=UTC)
CADENCE = timedelta(days=181)
OLDEST = 14  # Older ones predate the syntax that the rules can write.


class Mlir(Toolchain):
    name = "mlir"
    repo = "llvm/llvm-project"

    def releases(self, runner: Runner) -> list[Build]:
        """The system's come last and so win: only they have the test passes."""
        builds = [*self._from_conda(), *self._from_system(runner)]
        return [build for build in builds if _major(build.version) >= OLDEST]

    def main_line(self, releases: list[Build]) -> list[Build]:
        """Patch releases are side branches of one point of history, so each major counts once."""
        return list({_major(build.version): build for build in releases}.values())

    def failing_pass_option(self, build: Build) -> str:
        return "print-ir-after-failure" if _major(build.version) == 14 else super().failing_pass_option(build)

    def syntax_checks(self, command: Command) -> tuple[Command, ...]:
        return (Command("mlir-opt", parser_options(command)),)

    def _from_conda(self) -> list[Build]:
        channel = self.sources.conda
        question = (self.name, channel.name, platform.machine())
        builds = []
        for release in self.sources.listings.get(
            question, list[CondaRelease], partial(channel.releases, "mlir")
        ):
            if re.fullmatch(r"[\d.]+", release.version):
                name, spec = f"mlir-{release.version}", f"mlir =={release.version} {release.build}"
                # The development files are a gigabyte that no tool needs.
                package = channel.package(name, [spec], BUILD_FOLDER, without=("llvmdev", "llvm-tools"))
                builds.append(
                    self._build(release.version, Package(f"{name}-{release.sha256[:16]}", package.source))
                )
        return builds

    def _from_system(self, runner: Runner) -> list[Build]:
        programs = [
            *Path("/usr/lib").glob("llvm*/bin/mlir-opt"),
        ]
        if on_path := shutil.which("mlir-opt"):
            programs.append(Path(on_path))
        builds = []
        for prefix in sorted({program.resolve().parent.parent for program in programs}):
            package = local_package(prefix, ["bin"])
            unnamed = Build(self.name, str(prefix), "", None, package, package)
            printed = runner.run(unnamed, Job(("mlir-opt", "--version"))).stdout
            if version := re.search(r"LLVM version (\d+\.\d+\.\d+)\s", printed):
                builds.append(self._build(version[1], package))
        return builds

    def _build(self, version: str, package: Package) -> Build:
        branched = BRANCH_OF_14 + CADENCE * (_major(version) - 14)
        return Build(self.name, version, version, branched, package, package, f"llvmorg-{version}")


def _major(version: str) -> int:
    return version_key(version)[1]
