"""What every step of one triage shares."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.execution.devices import Device
from reproducers.model import Reproducer, Run, Translation
from reproducers.running.runner import Extra, Runner
from reproducers.sandbox.python import PYTHON, script_job
from reproducers.toolchains.base import Toolchain
from rules.model import Release, version_key
from rules.tokens import NestingError
from rules.translate import Translator


@dataclass(frozen=True)
class Lab:
    runner: Runner
    toolchain: Toolchain
    translator: Translator
    releases: tuple[Build, ...]  # All that there are, oldest first, whichever of them are searched.
    vulkan_device: Callable[[], Device]
    bindings: Callable[[], Build]  # The newest IREE release, whose wheel holds the bindings.

    def translate(self, reproducer: Reproducer, version: str) -> Translation:
        release = Release(self.toolchain.name, version)
        try:
            return self.translator.translate(reproducer.ir, reproducer.commands, release)
        except NestingError:  # Deep nesting may be the very bug, so the IR is still run as written.
            return replace(self.translator.translate("", reproducer.commands, release), ir=reproducer.ir)

    def with_bindings(self, script: str, source: bytes) -> Run:
        """Runs a script of `reproducers.inside` on IR, with MLIR's Python bindings."""
        job = script_job(script, files={"input.mlir": source})
        return self.runner.run(self.bindings(), job, Extra("python", lambda: PYTHON))

    def forms(self, reproducer: Reproducer, build: Build) -> list[Translation]:
        """The spellings to try, likeliest first. Rules are measured on releases, so a build between
        two may take either's; and where a rule is wrong, the original may still work."""
        versions = [build.version]
        if not build.is_release:
            older = sum(
                version_key(release.version) <= version_key(build.version) for release in self.releases
            )
            versions += [release.version for release in self.releases[max(older - 1, 0) : older + 1]]
        forms = [*(self.translate(reproducer, version) for version in versions), as_written(reproducer)]
        return list(dict.fromkeys(forms))


def as_written(reproducer: Reproducer) -> Translation:
    return Translation(reproducer.ir, reproducer.commands)
