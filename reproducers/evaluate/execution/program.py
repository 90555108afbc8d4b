"""Evaluates a reading by running the module that it compiles: by how that ends, and by what it returns."""

import itertools
import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from reproducers.builds.model import Build
from reproducers.evaluate import failures
from reproducers.evaluate.compiler import Compiler, compiler_commands, has_failed
from reproducers.evaluate.compiling import Baseline, CompileEvaluator
from reproducers.evaluate.execution import calls, inputs, targets, tensors
from reproducers.evaluate.execution.calls import CHECK_OPTION, RUNNER, Calls
from reproducers.evaluate.execution.devices import Device
from reproducers.evaluate.execution.executor import Executor
from reproducers.evaluate.execution.oracle import Comparison, Oracle, Results
from reproducers.evaluate.session import Session, input_of
from reproducers.model import (
    Assumed,
    Assumption,
    BuildUnavailable,
    Command,
    Kind,
    Observation,
    Outcome,
    Reading,
    Reason,
    Run,
    Stage,
    Translation,
)
from rules import toolchains
from rules.model import option_name
from rules.toolchains import CPU, LAVAPIPE, VULKAN

REFERENCE_SECONDS = 30  # VMVX interprets, and would take hours on a real model.
_SUBGROUP_SIZES = re.compile(r"\bsubgroup_size(?:_choices)? = (\d+|\[[\d, ]+)")
_PORTABLE = re.compile(r"(?:input|parameters|function)$|expected_")


def execution_evaluator(session: Session, reading: Reading, baseline: Baseline) -> ExecutionEvaluator:
    ready, planned = calls.plan(session, reading)
    return ExecutionEvaluator(session, ready, baseline, planned)


@dataclass(frozen=True)
class ExecutionEvaluator(CompileEvaluator):
    calls: Calls

    def compiler(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Compiler:
        """Repeats and the time limit are for the run."""
        return super().compiler(build)

    def compile(self, build: Build, form: Translation, last: Command | None = None) -> Run:
        """With `last` in place of the last compiler command."""
        commands = (*form.commands[:-2], last or form.commands[-2])
        return self.compiler(build).pipe(commands, input_of(self.reading, form))[0]

    @cached_property
    def oracle(self) -> Oracle:
        expectation, files = self.reading.expectation, self.reading.files
        expected, wrong = (
            [tensors.parse(value, files) if value else None for value in values]
            for values in (expectation.values, expectation.wrong_values)
        )
        return Oracle(expectation, expected, wrong, self.backend, self.baseline, cache(self.results_on))

    def expected_flags(self) -> list[str]:
        """The right answer as the runner's own options, for use away from the bot."""
        if len(self.calls.functions) > 1 or self.reading.commands[-1].values(CHECK_OPTION):
            return []
        trusting = replace(self.oracle, baseline=replace(self.baseline, trusts_one_reference=True))
        answer = self.oracle.answer() or trusting.answer()
        typed = [
            replace(like, values=given.values) if given and like else given or like
            for given, like in itertools.zip_longest(self.oracle.expected, answer.results if answer else ())
        ]
        known = [tensor for tensor in typed if tensor and tensor.element]
        return tensors.expected_flags(known) if len(known) == len(typed) else []

    def obstacle(self, build: Build, form: Translation, module: bytes) -> str:
        """Why the module cannot be run here to any purpose. Empty if it can."""
        if target := targets.compiled_only(form.commands[-2], targets.device_of(form.commands[-1])):
            return f"compiled only: {target} cannot run here"
        executor = self.executor(build, form.commands[-1], module)
        return self.calls.obstacle or executor.unfitness(partial(self._subgroup_sizes, build, form))

    def _finished(
        self, build: Build, form: Translation, run: Run, attempt: int, seconds: float | None
    ) -> Observation:
        command = form.commands[-1]
        if obstacle := self.obstacle(build, form, run.output):
            return Observation(build.name, Outcome.SKIP, obstacle, Stage.COMPILE, reason=Reason.NOT_RUNNABLE)
        executor = self.executor(build, command, run.output)
        seen = self._executed(executor, command, attempt, seconds)
        is_doubted = seen.outcome in (Outcome.FAIL, Outcome.OTHER) and seen.reached is Stage.COMPILE
        if is_doubted and self.calls.generated and not seen.is_strong and not self.oracle.control(build):
            detail = f"fails with the generated inputs ({seen.detail}), which no other backend runs either"
            seen = seen.skipped(Reason.NOT_RUNNABLE, detail)
        return replace(seen, assumptions=self._stand_in(executor.device))

    def _executed(
        self, executor: Executor, command: Command, attempt: int, seconds: float | None
    ) -> Observation:
        """Values decide the outcome only when the report is about values, or has a check of its own."""
        name, symptom = executor.build.name, self.reading.symptom
        is_about_values = self.reading.kind is Kind.WRONG_RESULT
        call = partial(self._call, executor, attempt=attempt, seconds=seconds)
        runs = call(command.without(CHECK_OPTION))
        if is_about_values and executor.device and runs[-1].code == 128 + signal.SIGSEGV:
            guarded = call(command.without(CHECK_OPTION).plus(targets.BOUNDS_CHECKS))
            if not has_failed(guarded[-1]) and self._compare(guarded, executor).outcome is Outcome.FAIL:
                command, runs = command.plus(targets.BOUNDS_CHECKS), guarded
        if has_failed(runs[-1]):
            return failures.of_runtime(name, symptom, runs[-1])
        check = call(command)[-1] if command.values(CHECK_OPTION) else None
        if check and has_failed(check) and "[FAILED]" not in check.stdout + check.stderr:
            check = None  # This build cannot read the check, so the bot's own comparison stands in.
        shown = check if check and has_failed(check) else runs[-1]
        comparison = (
            self._compare(runs, executor, not has_failed(check) if check else None)
            if is_about_values or check or self.calls.returns_pairs
            else None
        )
        if comparison and not is_about_values:
            if comparison.outcome is Outcome.FAIL:
                seen = failures.observed(name, Outcome.OTHER, comparison.detail, shown, Stage.RUN)
                return replace(seen, mismatch=comparison.mismatch)
            comparison = None
        comparison = comparison or Comparison(Outcome.PASS, "")
        return replace(
            failures.observed(name, comparison.outcome, comparison.detail, shown, Stage.RUN),
            reason=Reason.NO_RIGHT_ANSWER if comparison.outcome is Outcome.SKIP else None,
            is_strong=comparison.is_strong,
            mismatch=comparison.mismatch,
            invalid_spirv=executor.invalidity(),
            seconds=max(run.seconds for run in runs),
        )

    def _compare(
        self, runs: Sequence[Run], executor: Executor, is_check_met: bool | None = None
    ) -> Comparison:
        return self.judge(
            _results(runs), executor.device.name if executor.device else "this build", is_check_met
        )

    def judge(self, results: Results, device: str = "", is_check_met: bool | None = None) -> Comparison:
        if not self.calls.returns_pairs:
            return self.oracle.compare(results, device, is_check_met)
        checked = replace(self.reading.expectation, is_checked=True)
        return replace(self.oracle, expectation=checked, expected=results[1::2], wrong=()).compare(
            results[::2], device
        )

    def executor(self, build: Build, command: Command, module: bytes) -> Executor:
        is_on_vulkan = targets.device_of(command).startswith(targets.VULKAN_DEVICE)
        return Executor(
            self.session.runner, build, module, self.session.vulkan_device() if is_on_vulkan else None
        )

    @property
    def backend(self) -> str:
        if targets.device_of(self.reading.commands[-1]).startswith(targets.VULKAN_DEVICE):
            return VULKAN
        return next(iter(toolchains.backends(compiler_commands(self.reading.commands)[-1])), CPU)

    def results_on(self, backend: str, build: Build) -> Results:
        """The backend under test keeps the reporter's flags, and the others get none."""
        form = self.session.translate(self.reading, build.version)
        commands = (*form.commands[:-1], form.commands[-1].without(CHECK_OPTION))
        form = replace(form, commands=commands if backend == self.backend else on_backend(commands, backend))
        command = form.commands[-1]
        try:
            compiled = self.compile(build, form)
            executor = self.executor(build, command, compiled.output)
            if has_failed(compiled) or executor.unfitness(partial(self._subgroup_sizes, build, form)):
                return ()
            runs = self._call(executor, command, seconds=None if backend == CPU else REFERENCE_SECONDS)
        except BuildUnavailable:
            return ()
        # A function with no results has nothing to compare, but it did run.
        return () if has_failed(runs[-1]) else _results(runs) or [None]

    def wrong_results(self, actual: Results, backend: str, build: Build) -> list[bool]:
        """For each result, whether it leaves that of a reference by more than rounding explains.

        To see what rounding explains, the reference is run again on inputs with other last bits.
        Empty if either run gives nothing to compare with.
        """
        right = self.results_on(backend, build) if actual else ()
        pairs = list(zip(actual, right, strict=False))
        if len(right) != len(actual) or not any(one and other for one, other in pairs):
            return []
        differs = [bool(one and other and not tensors.agree(one, other)) for one, other in pairs]
        if not any(differs):
            return differs
        moved = self._nudged().results_on(backend, build)
        if len(moved) != len(right):
            return []
        return [
            bool(is_off and one and other and not (third and tensors.is_rounding(one, other, third)))
            for is_off, (one, other), third in zip(differs, pairs, moved, strict=True)
        ]

    def may_be_rounding(self, build: Build) -> bool:
        """Whether the results differ only from another backend's, and no more than rounding explains."""
        answer = None if any(self.oracle.expected) or self.calls.returns_pairs else self.oracle.answer()
        if answer is None:
            return False
        wrong = self.wrong_results(self.oracle.run_on(self.backend, build), answer.backend, answer.build)
        return bool(wrong) and not any(wrong)

    def _nudged(self) -> ExecutionEvaluator:
        *first, run = self.reading.commands
        run = self.session.for_newest(run)
        flags, files = inputs.passed(
            [inputs.nudged(inputs.read(text, self.reading.files)) for text in run.values("input")]
        )
        commands = (*first, run.without("input").plus(*flags))
        return replace(
            self, reading=replace(self.reading, commands=commands, files={**self.reading.files, **files})
        )

    def _call(
        self, executor: Executor, command: Command, attempt: int = 0, seconds: float | None = None
    ) -> list[Run]:
        """One run for each function, up to the first that fails."""
        runs: list[Run] = []
        for named in self.calls.commands(command):
            runs.append(executor.call(named, self.reading.files, attempt, seconds))
            if has_failed(runs[-1]):
                break
        return runs

    def _subgroup_sizes(self, build: Build, form: Translation) -> set[int]:
        """Those of the target, as the compiler describes it. Since mid-2023 it does so in an early phase."""
        for phase in ("flow", "hal"):
            printing = f"--compile-to={phase}", "--mlir-elide-elementsattrs-if-larger=8"
            ir = self.compile(build, form, form.commands[-2].plus(*printing)).output.decode(errors="replace")
            if described := _SUBGROUP_SIZES.findall(ir):
                break
        return {int(size) for sizes in described for size in re.findall(r"\d+", sizes)}

    def _stand_in(self, device: Device | None) -> tuple[Assumption, ...]:
        """Any Vulkan device is a stand-in unless the thread names that very one."""
        hardware = self.reading.symptom.hardware if self.reading.symptom else ""
        if hardware == LAVAPIPE:
            if device is None or device.name == LAVAPIPE:
                return ()
            hardware = ""
        if device is None:
            text = f"It ran on this machine's CPU, but the report is about {hardware}."
            return (Assumption(Assumed.STAND_IN_DEVICE, text),) if hardware else ()
        if hardware and not device.is_model(hardware):
            text = f"It ran on {device.name}, but the report is about {hardware}."
            return (Assumption(Assumed.OTHER_HARDWARE, text),)
        if hardware:
            return ()
        return (
            Assumption(Assumed.STAND_IN_DEVICE, f"It ran on {device.name} in place of the reporter's GPU."),
        )


def on_backend(commands: tuple[Command, ...], backend: str) -> tuple[Command, ...]:
    """The commands for another backend, with only the options that say what to read, call and expect."""
    *first, last = compiler_commands(commands)
    device = "local-sync" if backend != VULKAN else targets.VULKAN_DEVICE
    runs = [
        Command(
            RUNNER, (f"--device={device}", *(arg for arg in run.args if _PORTABLE.match(option_name(arg))))
        )
        for run in commands[len(first) + 1 :]
    ]
    return (*first, toolchains.retargeted(last, backend), *runs)


def _results(runs: Sequence[Run]) -> Results:
    return [result for run in runs for result in tensors.results(run.stdout, run.output)]
