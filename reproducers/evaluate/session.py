"""What every step of one triage shares."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from reproducers.builds.model import Build
from reproducers.builds.runner import Extra, Runner
from reproducers.builds.sources import BuildSource
from reproducers.evaluate.execution.devices import Device
from reproducers.model import Command, Reading, Run, Translation
from reproducers.sandbox.python import interpreter, script_job
from rules.model import Release, version_key
from rules.tokens import NestingError
from rules.toolchains import Toolchain
from rules.translate import Translator


@dataclass(frozen=True)
class Session:
    runner: Runner
    source: BuildSource
    translator: Translator
    vulkan_device: Callable[[], Device]
    bindings: Callable[[], Build]  # The newest IREE release, whose wheel holds the bindings.
    llvm_tools: Callable[[], Path]
    importers_python: Callable[[], Path]

    @property
    def toolchain(self) -> Toolchain:
        return self.source.toolchain

    def translate(self, reading: Reading, version: str) -> Translation:
        return self._translated(reading.ir, reading.commands, version)

    @cached_property
    def _translated(self) -> Callable[[str, tuple[Command, ...], str], Translation]:
        """Several steps ask for the same spelling in a row, and a model's weights are slow to scan."""
        return lru_cache(maxsize=2)(self.translate_text)

    def translate_text(self, ir: str, commands: tuple[Command, ...], version: str) -> Translation:
        release = Release(self.toolchain.name, version)
        try:
            return self.translator.translate(ir, commands, release)
        except NestingError:  # Deep nesting may be the very bug, so the IR is still run as written.
            return replace(self.translator.translate("", commands, release), ir=ir)

    def for_newest(self, command: Command) -> Command:
        """In the spelling of IREE's newest release, which is the one that the code looks for."""
        return self.translate_text("", (command,), self.bindings().version).commands[0]

    def with_bindings(self, script: str, source: bytes) -> Run:
        """Runs a script of `reproducers.sandbox.scripts` on IR, with MLIR's Python bindings."""
        job = script_job(script, {"input.mlir": source})
        return self.runner.run(self.bindings(), job, Extra("python", interpreter))

    def forms(self, reading: Reading, build: Build) -> list[Translation]:
        """The spellings to try, likeliest first. Rules are measured on releases, so a build between
        two may take either's; and where a rule is wrong, the original may still work."""
        versions = [build.version]
        if not build.is_release:
            releases = [release.version for release in self.source.releases]
            older = sum(version_key(release) <= version_key(build.version) for release in releases)
            versions += [*releases[max(older - 1, 0) : older + 1], build.version.removesuffix("git")]
        forms = [self.translate(reading, version) for version in dict.fromkeys(versions)]
        return list(dict.fromkeys([*forms, as_written(reading)]))


def as_written(reading: Reading) -> Translation:
    return Translation(reading.ir, reading.commands)


def input_of(reading: Reading, form: Translation) -> bytes:
    """What the first command reads."""
    return reading.model or reading.bytecode or form.ir.encode()
