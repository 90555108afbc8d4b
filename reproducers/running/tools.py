"""Runs a reproducer's compiler commands on one build, and checks that the build accepts them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reproducers.builds.model import Build
from reproducers.model import Command, Run
from reproducers.running.runner import BUILD_FOLDER, Runner
from reproducers.sandbox.job import OUTPUT, Job
from reproducers.toolchains.base import Toolchain
from rules.model import version_key

INPUT = "input.mlir"
EMPTY_MODULE = b"module {}\n"
JIT_RUNNERS = ("mlir-cpu-runner", "mlir-runner")
_ERROR_LINE = re.compile(r"^(?:\S.{0,200}: )?error: ", re.MULTILINE)
_NO_TOOL = re.compile(r"^prlimit: failed to execute|error while loading shared libraries")


@dataclass(frozen=True)
class Tools:
    runner: Runner
    toolchain: Toolchain
    build: Build
    files: Mapping[str, bytes] = field(default_factory=dict)
    threads: bool = False  # Off is faster, but a crash or hang may need them.
    seconds: float | None = None
    attempt: int = 0

    def run(self, command: Command, source: bytes) -> Run:
        job = Job(self._argv(command), {**self.files, INPUT: source}, self.seconds, self.attempt)
        run = self.runner.run(self.build, job)
        only_parses = command in self.toolchain.syntax_checks(command)
        return self.parse(command, source) if only_parses and lacks_tool(run) else run

    def pipe(self, commands: Sequence[Command], source: bytes) -> tuple[Run, Command, bytes]:
        """The last run, which is the first that failed, with its command and its input."""
        for command in commands[:-1]:
            run = self.run(command, source)
            if has_failed(run):
                return run, command, source
            source = run.output
        return self.run(commands[-1], source), commands[-1], source

    def parse(self, command: Command, source: bytes, *printing: str) -> Run:
        """Reads the IR as `command` would, runs no pass, and prints it again."""
        for check in self.toolchain.syntax_checks(command):
            argv = (check.tool, INPUT, *check.args, *printing, "-o", OUTPUT)
            run = self.runner.run(self.build, Job(argv, {INPUT: source}))
            if not lacks_tool(run):
                break
        return run

    def _argv(self, command: Command) -> tuple[str, ...]:
        if command.tool in JIT_RUNNERS:
            return (command.tool, INPUT, *map(self._in_library_folder, command.args))
        if command.tool == "mlir-translate":
            return (command.tool, INPUT, *command.args, "-o", OUTPUT)
        ours = [self.toolchain.failing_pass_option(self.build)] + (
            [] if self.threads else ["mlir-disable-threading"]
        )
        added = [f"--{option}" for option in ours if not command.values(option)]
        return (command.tool, INPUT, *command.args, *added, "-o", OUTPUT)

    def _in_library_folder(self, arg: str) -> str:
        """Packages have the runner's libraries only under their versioned names."""
        option, _, names = arg.partition("=")
        if option.lstrip("-") != "shared-libs":
            return arg
        major, minor = version_key(self.build.version)[1:3]
        suffix = f".so.{major}.{minor}" if minor else f".so.{major}"
        return f"{option}=" + ",".join(
            f"{BUILD_FOLDER}/lib/{n.partition('.')[0]}{suffix}" for n in names.split(",")
        )


def has_failed(run: Run) -> bool:
    """An unknown pass in a preprocessing pipeline prints an error and exits 0."""
    return bool(run.code or run.limit or _ERROR_LINE.search(run.stderr))


def lacks_tool(run: Run) -> bool:
    return run.code == 127 and bool(_NO_TOOL.search(run.stderr))
