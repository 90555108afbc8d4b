"""A reproducer as a program: executed on a build, and judged by how it ends and what it returns."""

import itertools
import re
import signal
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from reproducers.builds.model import Build
from reproducers.execution import calls, targets, tensors
from reproducers.execution.executor import Executor
from reproducers.execution.oracle import Comparison, Oracle, Results
from reproducers.model import Command, Kind, Observation, Outcome, Reproducer, Run, Stage, Translation
from reproducers.running import failures
from reproducers.running.lab import Lab
from reproducers.running.tools import Tools, has_failed

_SUBGROUP_SIZES = re.compile(r"\bsubgroup_size(?:_choices)? = (\d+|\[[\d, ]+)")


class Program:
    def __init__(self, lab: Lab, reproducer: Reproducer, references: Sequence[Build]) -> None:
        self.calls = calls.plan(lab, reproducer)
        self.reproducer = self.calls.reproducer
        self._lab = lab
        self._references = references
        self._compile = targets.compiler_commands(reproducer.commands)[-1]

    def observe(
        self, build: Build, form: Translation, module: bytes, attempt: int = 0, seconds: float | None = None
    ) -> Observation:
        """Values decide the outcome only when the report is about values."""
        symptom = self.reproducer.symptom
        skipped = partial(Observation, build.name, Outcome.SKIP, reached=Stage.COMPILE)
        if target := targets.compiled_only(form.commands[-2], _device_of(form)):
            return skipped(f"compiled only: {target} cannot run here")
        executor = self.executor(build, form, module)
        if obstacle := self.calls.obstacle or executor.unfitness(partial(self._subgroup_sizes, build, form)):
            return skipped(obstacle)
        runs = self._call(executor, form.commands[-1], attempt, seconds)
        device = executor.device.name if executor.device else "this build"
        is_about_values = symptom is not None and symptom.kind is Kind.WRONG_RESULT
        if is_about_values and executor.device and runs[-1].code == 128 + signal.SIGSEGV:
            guarded = self._call(executor, form.commands[-1].plus(targets.BOUNDS_CHECKS), attempt, seconds)
            if not has_failed(guarded[-1]) and self._compare(guarded, device).outcome is Outcome.FAIL:
                runs = guarded
        if has_failed(runs[-1]):
            return failures.of_runtime(build.name, symptom, runs[-1])
        comparison = self._compare(runs, device) if is_about_values else Comparison(Outcome.PASS, "")
        return replace(
            failures.observed(build.name, comparison.outcome, comparison.detail, runs[-1], Stage.RUN),
            mismatch=comparison.mismatch,
            invalid_spirv=executor.invalidity(),
            seconds=max(run.seconds for run in runs),
        )

    def executor(self, build: Build, form: Translation, module: bytes) -> Executor:
        device = self._lab.vulkan_device() if _device_of(form).startswith(targets.VULKAN) else None
        return Executor(self._lab.runner, build, module, device)

    def compile(self, build: Build, form: Translation, last: Command | None = None) -> Run:
        """With `last` in place of the last compiler command."""
        commands = (*form.commands[:-2], last or form.commands[-2])
        tools = Tools(self._lab.runner, self._lab.toolchain, build)
        return tools.pipe(commands, self.reproducer.bytecode or form.ir.encode())[0]

    @cached_property
    def oracle(self) -> Oracle:
        expectation, files = self.reproducer.expectation, self.reproducer.files
        expected, wrong = (
            [tensors.parse(value, files) if value else None for value in values]
            for values in (expectation.values, expectation.wrong_values)
        )
        name = "VMVX" if self._reference_backend == targets.VMVX else "CPU"
        return Oracle(expected, wrong, lambda: self._reference, name)

    def named(self, command: Command) -> list[Command]:
        """The run command once for each function to call."""
        return [
            command.plus(f"--function={name}") if name else command for name in self.calls.functions or [""]
        ]

    def expected_flags(self) -> list[str]:
        """The right answer as the runner's own options, for use away from the bot."""
        reference, stated = self._reference, self.oracle.expected
        if len(self.calls.functions) > 1:
            return []
        typed = [
            replace(like, values=given.values) if given and like else given or like
            for given, like in itertools.zip_longest(stated, reference)
        ]
        known = [tensor for tensor in typed if tensor and tensor.element]
        return tensors.expected_flags(known) if len(known) == len(typed) else []

    def _compare(self, runs: Sequence[Run], device: str) -> Comparison:
        results = _results(runs)
        if not self.calls.returns_pairs:
            return self.oracle.compare(results, device)
        oracle = replace(
            self.oracle, expected=results[1::2], wrong=(), reference=lambda: self._reference[::2]
        )
        return oracle.compare(results[::2], device)

    @property
    def _reference_backend(self) -> str:
        return targets.VMVX if targets.backends(self._compile) == [targets.CPU] else targets.CPU

    @cached_property
    def _reference(self) -> Results:
        """From one build for all, or a bug that a later CPU backend shares would pass as right."""
        for build in self._references:
            form = self._lab.translate(self.reproducer, build.version)
            compiled = self.compile(
                build, form, targets.retargeted(form.commands[-2], self._reference_backend)
            )
            if has_failed(compiled):
                continue
            given = (f"--input={value}" for value in form.commands[-1].values("input"))
            command = Command("iree-run-module", ("--device=local-sync", *given))
            runs = self._call(Executor(self._lab.runner, build, compiled.output, None), command)
            if not has_failed(runs[-1]):
                return _results(runs)
        return ()

    def _call(
        self, executor: Executor, command: Command, attempt: int = 0, seconds: float | None = None
    ) -> list[Run]:
        """One run for each function, up to the first that fails."""
        runs: list[Run] = []
        for named in self.named(command):
            runs.append(executor.call(named, self.reproducer.files, attempt, seconds))
            if has_failed(runs[-1]):
                break
        return runs

    def _subgroup_sizes(self, build: Build, form: Translation) -> set[int]:
        """Those of the target, as the compiler describes it."""
        described = form.commands[-2].plus("--compile-to=hal", "--mlir-elide-elementsattrs-if-larger=8")
        ir = self.compile(build, form, described).output.decode(errors="replace")
        return {int(size) for sizes in _SUBGROUP_SIZES.findall(ir) for size in re.findall(r"\d+", sizes)}


def _device_of(form: Translation) -> str:
    return next(reversed(form.commands[-1].values("device")), "")


def _results(runs: Sequence[Run]) -> Results:
    return [result for run in runs for result in tensors.results(run.stdout)]
