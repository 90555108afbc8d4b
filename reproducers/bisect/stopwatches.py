"""Times one build once: compiling, running a module, or the user's own script."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Protocol

import msgspec

from reproducers.bisect.script import Script
from reproducers.builds.model import Build
from reproducers.builds.mounts import access_to
from reproducers.builds.runner import Extra
from reproducers.evaluate import failures
from reproducers.evaluate.compiler import INPUT, Compiler, compiler_commands, has_failed
from reproducers.evaluate.evaluator import compiles_module
from reproducers.evaluate.execution import calls, targets
from reproducers.evaluate.execution.executor import Executor
from reproducers.evaluate.session import Session, input_of
from reproducers.model import (
    Assumption,
    Command,
    InputError,
    Outcome,
    Reading,
    Rewrite,
    Run,
    Stage,
    Translation,
)
from reproducers.sandbox.job import OUTPUT, Access
from reproducers.sandbox.python import interpreter, script_job
from rules.model import option_name
from rules.toolchains import ToolRole, is_runner, role_of

BENCHMARK = "iree-benchmark-module"
# The fastest of several short repetitions, since other work on the machine only ever adds time.
BENCHMARK_FLAGS = ("--benchmark_format=json", "--benchmark_min_time=0.02", "--benchmark_repetitions=3")
ONE_THREAD_DEVICE = "local-sync"
_UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}


class Unmeasurable(Exception):
    """The build cannot do the work. The message says why, as the end of a sentence about the build."""


@dataclass(frozen=True)
class Work:
    """What one build is timed on."""

    seconds: Callable[[], float]  # Each call runs it afresh.
    rewrites: tuple[Rewrite, ...] = ()


class Stopwatch(Protocol):
    @property
    def measure(self) -> str:
        """Such as "CPU time of compiling"."""

    @property
    def assumptions(self) -> tuple[Assumption, ...]: ...

    def prepare(self, build: Build) -> Work:
        """Also runs the tools once, which brings them into memory. Raises Unmeasurable."""


@dataclass(frozen=True)
class ScriptStopwatch:
    script: Script
    stage: Stage
    assumptions: tuple[Assumption, ...] = ()

    @property
    def measure(self) -> str:
        return f"{'wall' if self.stage is Stage.RUN else 'CPU'} time of the command"

    def prepare(self, build: Build) -> Work:
        self._seconds(build)
        return Work(partial(self._seconds, build))

    def _seconds(self, build: Build) -> float:
        timed = self.script.run(build)
        if timed.seen.outcome is not Outcome.PASS:
            raise Unmeasurable(timed.seen.detail)
        return timed.wall_seconds if self.stage is Stage.RUN else timed.cpu_seconds


@dataclass(frozen=True)
class CompileStopwatch:
    """CPU time on one thread, which other work on the machine changes least."""

    session: Session
    reading: Reading
    only_last: bool = False  # Under MLIR's JIT, the last command is the run.

    @property
    def measure(self) -> str:
        return f"CPU time of {self.reading.commands[-1].tool if self.only_last else 'compiling'}"

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        return self.reading.assumptions

    def prepare(self, build: Build) -> Work:
        form, steps = _compiled(self.session, self.reading, build)
        timed = [
            (run.argv, source)
            for command, (run, source) in zip(form.commands, steps, strict=False)
            if role_of(command) is not ToolRole.IMPORTER
        ]
        timed = timed[-1:] if self.only_last else timed
        return Work(lambda: sum(self._seconds(build, *step) for step in timed), form.rewrites)

    def _seconds(self, build: Build, argv: tuple[str, ...], source: bytes) -> float:
        def access() -> Access:
            folder = build.compiler.source
            return interpreter() | (
                access_to(build.compiler, folder, argv[0]) if isinstance(folder, Path) else Access()
            )

        unwritten = ("/dev/null" if arg == OUTPUT else arg for arg in argv)
        job = script_job("cpu_time", {**self.reading.files, INPUT: source}, *unwritten)
        run = self.session.runner.run(build, replace(job, attempt=_fresh_attempt()), Extra("python", access))
        if run.code or run.limit:
            raise Unmeasurable(f"hit the bot's limit on {run.limit}" if run.limit else "fails in some runs")
        return float(run.stdout.split()[-1])


class _Repetition(msgspec.Struct):
    real_time: float = 0
    cpu_time: float = 0
    time_unit: str = "ns"
    run_type: str = ""


class _Benchmarks(msgspec.Struct):
    benchmarks: list[_Repetition]


@dataclass(frozen=True)
class RunStopwatch:
    """The time of one call, without loading the module. Threads and GPUs need wall time."""

    session: Session
    reading: Reading  # Its last command is the benchmark.
    calls: calls.Calls

    @property
    def measure(self) -> str:
        device = targets.device_of(self.reading.commands[-1])
        return f"{'CPU' if device == ONE_THREAD_DEVICE else 'wall'} time of one call on {device}"

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        return self.reading.assumptions

    def prepare(self, build: Build) -> Work:
        form, steps = _compiled(self.session, self.reading, build)
        command = form.commands[-1]
        is_on_vulkan = targets.device_of(command).startswith(targets.VULKAN_DEVICE)
        device = self.session.vulkan_device() if is_on_vulkan else None
        executor = Executor(self.session.runner, build, steps[-1][0].output, device)
        named = self.calls.commands(command.plus(*BENCHMARK_FLAGS))
        return Work(lambda: sum(self._seconds(executor, each) for each in named), form.rewrites)

    def _seconds(self, executor: Executor, command: Command) -> float:
        run = executor.call(command, self.reading.files, _fresh_attempt())
        if has_failed(run):
            raise Unmeasurable(failures.of_runtime(executor.build.name, None, run).detail)
        try:
            listed = msgspec.json.decode(run.stdout[run.stdout.find("{") :], type=_Benchmarks).benchmarks
        except msgspec.DecodeError:
            listed = []
        is_serial = targets.device_of(command) == ONE_THREAD_DEVICE
        times = [
            (each.cpu_time if is_serial else each.real_time) * _UNITS.get(each.time_unit, 0)
            for each in listed
            if each.run_type == "iteration"
        ]
        if not times or min(times) <= 0:
            raise Unmeasurable("prints no time")
        return min(times)


def stopwatch_for(session: Session, reading: Reading, stage: Stage) -> Stopwatch:
    """Raises InputError if the reading has no run that this machine can time."""
    compilers = tuple(compiler_commands(reading.commands))
    if stage is not Stage.RUN or role_of(compilers[-1]) is ToolRole.JIT:
        return CompileStopwatch(session, replace(reading, commands=compilers), only_last=stage is Stage.RUN)
    if not compiles_module(reading):
        raise InputError("There is no run to time: the command does not compile a module.")
    given = reading.commands[-1].args if is_runner(reading.commands[-1]) else ()
    run = Command(BENCHMARK, tuple(arg for arg in given if not option_name(arg).startswith("benchmark_")))
    run = run.without(calls.CHECK_OPTION)
    if not targets.device_of(run):
        is_on_vulkan = targets.default_device(compilers[-1]) == targets.VULKAN_DEVICE
        run = run.plus(f"--device={targets.VULKAN_DEVICE if is_on_vulkan else ONE_THREAD_DEVICE}")
    if target := targets.compiled_only(compilers[-1], targets.device_of(run)):
        raise InputError(f"There is no run to time: {target} cannot run here.")
    ready, planned = calls.plan(session, replace(reading, commands=(*compilers, run)))
    if planned.obstacle:
        raise InputError(f"There is no run to time: {planned.obstacle}.")
    return RunStopwatch(session, ready, planned)


def _compiled(
    session: Session, reading: Reading, build: Build
) -> tuple[Translation, list[tuple[Run, bytes]]]:
    """The first spelling that the build gets through, with the run and the input of each command."""
    guesses = (build, *(each for each in build.fallbacks if each.compiler == build.compiler))
    details = []
    forms = ((each, form) for each in guesses for form in session.forms(reading, each))
    for guess, form in forms:
        compiler, source = Compiler(session, guess, reading.files), input_of(reading, form)
        steps = []
        for command in compiler_commands(form.commands):
            run = compiler.run(command, source)
            if has_failed(run):
                details.append(failures.of_compiler(compiler, None, run, command, source).detail)
                break
            steps.append((run, source))
            source = run.output
        else:
            return form, steps
        if run.limit:
            break
    raise Unmeasurable(details[0])


def _fresh_attempt() -> int:
    """A stored time says nothing about the machine as it is now, so no run may be answered from the store."""
    return time.time_ns()
