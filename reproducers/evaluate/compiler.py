"""Runs the commands that read IR, on one build."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from reproducers.builds.model import Build
from reproducers.builds.mounts import JIT_FOLDER
from reproducers.builds.runner import Extra
from reproducers.evaluate.session import Session
from reproducers.model import Command, Run
from reproducers.sandbox.job import OUTPUT, Job
from reproducers.sandbox.python import importers_interpreter, script_job
from rules.model import option_name
from rules.toolchains import ToolRole, is_runner, role_of

INPUT, MODEL = "input.mlir", "input.onnx"
EMPTY_MODULE = b"module {}\n"
# Options that change how IR is read, and so belong in a syntax check too.
PARSER_OPTIONS = ("allow-unregistered-dialect", "split-input-file", "no-implicit-module")

_SIGNALLED = 128  # Higher exit codes stand for signals.
_ERROR_LINE = re.compile(r"^(?:\S.{0,200}: )?error: ", re.MULTILINE)
_NO_TOOL = re.compile(r"^prlimit: failed to execute|error while loading shared libraries|\A\Z")


@dataclass(frozen=True)
class Compiler:
    session: Session
    build: Build
    files: Mapping[str, bytes] = field(default_factory=dict)
    threads: bool = False  # Off is faster, but a crash or hang may need them.
    seconds: float | None = None
    attempt: int = 0
    # IR that is too broken to print is how a build without assertions shows what one would have caught.
    counts_dump_crash: bool = False
    is_verbatim: bool = False  # No option of ours is added, as when a person runs the command.

    def run(self, command: Command, source: bytes) -> Run:
        runner = self.session.runner
        if role_of(command) is ToolRole.IMPORTER:
            job = script_job("import_onnx", {**self.files, MODEL: source}, MODEL, *command.args, "-o", OUTPUT)
            python = Extra("onnx", lambda: importers_interpreter(self.session.importers_python()))
            return runner.run(self.build, job, python)
        # Without the inputs of a later run, so that one compile serves every way of running its module.
        written = " ".join(command.args)
        files = {
            name: each for name, each in self.files.items() if name in written or name.encode() in source
        }
        job = Job(self._argv(command), {**files, INPUT: source}, self.seconds, self.attempt)
        run = runner.run(self.build, job)
        if run.code > _SIGNALLED and _ERROR_LINE.search(run.stderr) and not self.counts_dump_crash:
            # Printing IR that has just failed to verify can itself crash.
            argv = tuple(arg for arg in job.argv if not arg.endswith("print-ir-after-failure"))
            plain = runner.run(self.build, replace(job, argv=argv))
            run = run if plain.code == run.code else plain
        only_parses = command in self._syntax_checks(command)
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
        for check in self._syntax_checks(command):
            argv = (check.tool, INPUT, *check.args, *printing, "-o", OUTPUT)
            run = self.session.runner.run(self.build, Job(argv, {INPUT: source}))
            if not lacks_tool(run):
                break
        return run

    def option_names(self, tool: str) -> frozenset[str]:
        """The options and passes that the tool's own help lists."""
        printed = self.session.runner.run(self.build, Job((tool, "--help-hidden"))).stdout
        return frozenset(re.findall(r"^ {2,6}--?([a-z][\w-]+)", printed, re.MULTILINE))

    def _syntax_checks(self, command: Command) -> list[Command]:
        reading = tuple(f"--{option}" for option in PARSER_OPTIONS if command.values(option))
        return [Command(tool, tuple(args) or reading) for tool, *args in self.session.toolchain.syntax_checks]

    def _argv(self, command: Command) -> tuple[str, ...]:
        if role_of(command) is ToolRole.JIT:
            return (command.tool, INPUT, *map(_in_jit_folder, command.args))
        if role_of(command) is ToolRole.TRANSLATOR or self.is_verbatim:
            return (command.tool, INPUT, *command.args, *(() if command.values("o") else ("-o", OUTPUT)))
        # The dump names the pass that failed.
        ours = ("--mlir-print-ir-after-failure", *["--mlir-disable-threading"] * (not self.threads))
        spelt = self.session.translate_text("", (Command(command.tool, ours),), self.build.version)
        added = [arg for arg in spelt.commands[0].args if not command.values(option_name(arg))]
        return (command.tool, INPUT, *command.args, *added, "-o", OUTPUT)


def compiler_commands(commands: Sequence[Command]) -> list[Command]:
    return [command for command in commands if not is_runner(command)]


def has_failed(run: Run) -> bool:
    """An unknown pass in a preprocessing pipeline prints an error and exits 0."""
    return bool(run.code or run.limit or _ERROR_LINE.search(run.stderr))


def lacks_tool(run: Run) -> bool:
    return run.code == 127 and bool(_NO_TOOL.search(run.stderr))


def _in_jit_folder(arg: str) -> str:
    option, _, names = arg.partition("=")
    if option_name(arg) != "shared-libs":
        return arg
    return f"{option}=" + ",".join(f"{JIT_FOLDER}/{name}" for name in names.split(","))
