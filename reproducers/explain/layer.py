"""Says which layer of IREE is at fault. A layer is named only where a run sets it apart from the others."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from reproducers.builds.model import Build
from reproducers.builds.runner import Extra
from reproducers.builds.support import VALIDATION_FOLDER
from reproducers.evaluate import failures
from reproducers.evaluate.compiler import compiler_commands, has_failed
from reproducers.evaluate.evaluator import compiles_module
from reproducers.evaluate.execution import targets, tensors
from reproducers.evaluate.execution.devices import Device
from reproducers.evaluate.execution.executor import Executor
from reproducers.evaluate.execution.program import ExecutionEvaluator
from reproducers.model import Layer, Outcome, Run
from reproducers.reduce.trial import Case, Trial
from reproducers.sandbox.job import Access
from rules.model import option_name
from rules.toolchains import CPU, VMVX, retargeted

Clue = tuple[Layer | None, str]  # What one run points to, and what it showed.
_COMPLAINT = re.compile(r"Validation Error: \[ (VUID-[\w-]+) \]")
_LAYERS_STARTED = 'Inserted device layer "VK_LAYER_KHRONOS_validation"'
_ABOUT_SHADERS = re.compile(r"Spirv|pCode|ShaderModule|ShaderStage")


@dataclass(frozen=True)
class Equipment:
    """What only an explanation needs. Each is installed or opened when it is first asked for."""

    validation_layers: Callable[[], Path]
    lavapipe: Callable[[], Device]


def find_layer(trial: Trial, case: Case, equipment: Equipment) -> tuple[Layer | None, tuple[str, ...]]:
    """None unless all the runs that point to a layer point to the same."""
    if not compiles_module(trial.whole):
        return None, ()
    found = _Running(trial, case, equipment).clues() if trial.executes else _of_compiling(trial, case)
    clues = list(itertools.takewhile(lambda _: trial.has_time, found))
    layers = {layer for layer, _ in clues if layer}
    return layers.pop() if len(layers) == 1 else None, tuple(text for _, text in clues)


def _of_compiling(trial: Trial, case: Case) -> Iterator[Clue]:
    def stopped_after(phase: str) -> Outcome:
        *first, last = compiler_commands(case.commands)
        seen = trial.observe(
            replace(case, commands=(*first, last.plus(f"--compile-to={phase}"))), trial.build
        )
        return seen.outcome if seen.outcome is Outcome.PASS or trial.is_alike(seen) else Outcome.SKIP

    if (start := stopped_after("executable-sources")) is Outcome.PASS:
        if stopped_after("executable-targets") is Outcome.FAIL:
            yield (
                Layer.CODE_GENERATION,
                "It compiles up to the phase executable-sources, and fails before executable-targets.",
            )
        elif trial.failure.seen.signature and "serialize" in trial.failure.seen.log.lower():
            yield (
                Layer.CODE_GENERATION,
                "It compiles up to the phase executable-sources, and fails while serializing an executable.",
            )
    elif stopped_after("input") is Outcome.FAIL:
        yield (
            Layer.INPUT_CONVERSION,
            "It already fails with --compile-to=input, before any backend has a say.",
        )
    elif start is Outcome.FAIL:
        yield None, "It fails after input conversion and before code generation starts."


class _Running:
    """Runs one compiled module in several ways."""

    def __init__(self, trial: Trial, case: Case, equipment: Equipment) -> None:
        self.trial, self.case, self.equipment = trial, case, equipment
        self.reading = trial.readable(case)
        evaluator = trial.evaluator(case, self.reading)
        assert isinstance(evaluator, ExecutionEvaluator)
        self.evaluator = evaluator

    def clues(self) -> Iterator[Clue]:
        trial, executor = self.trial, self._executor(self.trial.build)
        if executor is None:
            return
        if reference := trial.reference:
            is_same_build = reference.build == trial.build
            # They share the input conversion, the runtime and the device, and differ in the code generated.
            is_telling = is_same_build and {reference.backend, self.evaluator.backend} == {CPU, VMVX}
            is_telling = is_telling and trial.is_about_values and self._has_same_host_code(reference.backend)
            seen = f"The {reference.title} backend of {reference.build.name} runs it rightly."
            yield Layer.CODE_GENERATION if is_telling else None, seen
        if executor.device:
            yield from self._of_vulkan(executor, executor.device)
        for good in dict.fromkeys([*trial.failure.passing[:1], *([reference.build] if reference else [])]):
            if good != trial.build:
                yield from self._against(good, executor)
                break

    def _of_vulkan(self, executor: Executor, device: Device) -> Iterator[Clue]:
        complaint, broken_rules = executor.invalidity(), self._broken_rules(executor, device)
        is_suspect = bool(complaint) or broken_rules != []  # Then a device may do anything, and be right.
        if complaint:
            yield Layer.CODE_GENERATION, f"spirv-val rejects its shader: {complaint}"
        for rule in broken_rules or ():
            layer = Layer.CODE_GENERATION if _ABOUT_SHADERS.search(rule) else None
            yield layer, f"Vulkan's validation layers report {rule}."
        if not is_suspect:
            yield None, "Neither spirv-val nor Vulkan's validation layers object to it."
        plain, guarded = (
            self._run(executor, flag)
            for flag in ("--vulkan_robust_buffer_access=false", targets.BOUNDS_CHECKS)
        )
        again = self._run(executor, targets.BOUNDS_CHECKS, attempt=1)
        if (
            not has_failed(guarded)
            and _is_same(guarded, again)
            and not _is_same(plain, guarded)
            and self._is_right(plain) is False
        ):
            is_suspect = True
            yield (
                Layer.CODE_GENERATION,
                "Bounds checks change what it does, so its shader reaches outside a buffer.",
            )
        if not device.properties.is_software:
            second = replace(executor, device=self.equipment.lavapipe())
            if not second.unfitness(set) and (is_right := self._is_right(self._run(second))) is not None:
                layer = Layer.DRIVER if is_right and not is_suspect else None
                yield layer, f"The same module is {'right' if is_right else 'wrong'} on lavapipe."

    def _broken_rules(self, executor: Executor, device: Device) -> list[str] | None:
        """None if the layers did not start."""
        environment = {
            "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
            "VK_LOADER_DEBUG": "layer",
            "VK_LAYER_PATH": f"{VALIDATION_FOLDER}/share/vulkan/explicit_layer.d",
            "LD_LIBRARY_PATH": f"{VALIDATION_FOLDER}/lib",
        }

        def access() -> Access:
            layers = Access({VALIDATION_FOLDER: self.equipment.validation_layers()}, environment=environment)
            return device.extra.access() | layers

        run = self._run(
            replace(executor, device=replace(device, extra=Extra(f"{device.extra.id} validated", access)))
        )
        log = run.stdout + run.stderr
        return list(dict.fromkeys(_COMPLAINT.findall(log)))[:3] if _LAYERS_STARTED in log else None

    def _against(self, good: Build, failing: Executor) -> Iterator[Clue]:
        """Crosses the parts of the failing build with those of a good one."""
        bad, other = self.trial.build, self._executor(good)
        if other is None or not self._is_right(self._run(other)):
            return
        with_good_runtime = self._is_right(self._run(replace(failing, build=good)))
        with_good_compiler = self._is_right(self._run(replace(other, build=bad)))
        if with_good_runtime and with_good_compiler is False:
            yield (
                Layer.RUNTIME,
                f"Both builds' modules are right on the runtime of {good.name}, and wrong on {bad.name}'s.",
            )
        elif with_good_runtime is False or with_good_compiler:
            yield None, f"The failure follows the compiler of {bad.name}, and not its runtime."
        converted = self._converted(bad)
        if converted and with_good_runtime is not True:
            finished = self._executor(good, converted)
            if finished and self._is_right(self._run(finished)) is False:
                own = self._executor(good, self._converted(good))
                if own and self._is_right(self._run(own)):
                    yield (
                        Layer.INPUT_CONVERSION,
                        f"{good.name} is wrong too if it starts from the input conversion of {bad.name}.",
                    )

    def _converted(self, build: Build) -> str:
        form = self.trial.session.translate(self.reading, build.version)
        run = self.evaluator.compile(build, form, form.commands[-2].plus("--compile-to=input"))
        return "" if has_failed(run) else run.output.decode(errors="replace")

    def _has_same_host_code(self, backend: str) -> bool:
        """Whether both backends are given the same dispatches, so that no earlier phase can be the cause."""
        form = self.trial.session.translate(self.reading, self.trial.build.version)
        runs = (
            self.evaluator.compile(self.trial.build, form, command.plus("--compile-to=stream"))
            for command in (form.commands[-2], retargeted(form.commands[-2], backend))
        )
        one, other = (
            re.findall(r"^  stream\.executable .*?^  }", run.output.decode(errors="replace"), re.M | re.S)
            for run in runs
        )
        return bool(one) and one == other

    def _executor(self, build: Build, ir: str = "") -> Executor | None:
        form = self.trial.session.translate(replace(self.reading, ir=ir or self.reading.ir), build.version)
        run = self.evaluator.compile(build, form)
        return None if has_failed(run) else self.evaluator.executor(build, form.commands[-1], run.output)

    def _run(self, executor: Executor, *flags: str, attempt: int = 0) -> Run:
        command = (
            self.reading.commands[-1]
            .without(*map(option_name, flags))
            .plus(*flags, f"--function={self.case.function}")
        )
        (spelt,) = self.trial.session.translate_text("", (command,), executor.build.version).commands
        return executor.call(spelt, self.reading.files, attempt, self.trial.failure.seconds)

    def _is_right(self, run: Run) -> bool | None:
        """None if it goes wrong in another way, as when a runtime cannot load another build's module."""
        trial = self.trial
        if has_failed(run):
            seen = failures.of_runtime(trial.build.name, trial.whole.symptom, run)
            return False if not trial.is_about_values and trial.is_alike(seen) else None
        if not trial.is_about_values:
            return True
        wrong = trial.wrong_results(self.case, tensors.results(run.stdout, run.output))
        return not any(wrong) if wrong else None


def _is_same(one: Run, other: Run) -> bool:
    return (one.code, one.stdout, one.output) == (other.code, other.stdout, other.output)
