"""Runs a compiled module. It needs only the runtime, so it works where there is no compiler."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.builds.runner import Runner
from reproducers.evaluate.execution import spirv, tensors
from reproducers.evaluate.execution.devices import Device
from reproducers.evaluate.failures import NO_DEVICE
from reproducers.model import Command, Run
from reproducers.sandbox.bubblewrap import MAX_ARGUMENT_CHARS
from reproducers.sandbox.job import OUTPUT, Job
from rules.model import option_name

MODULE, FLAGS = "module.vmfb", "values.flags"
VALUE_OPTIONS = ("input", "expected_output")
PRINTED_ELEMENTS = 1 << 14  # A larger result is fetched in binary form, which is a hundred times faster.
SHADERS_AT_ONCE = 200  # Each is an open file while the sandbox starts.
MOST_PRINTED_ELEMENTS = 1 << 24  # For the types that have no such form here.
_VALIDATE = 'for shader in *.spv; do spirv-val --target-env vulkan1.3 "$shader" || exit; done'


@dataclass(frozen=True)
class Executor:
    runner: Runner
    build: Build
    module: bytes
    device: Device | None  # None for the CPU.

    def call(
        self, command: Command, files: Mapping[str, bytes], attempt: int = 0, seconds: float | None = None
    ) -> Run:
        """`tensors.results` reads the values from the run."""
        command = command.without("output_max_element_count").plus(f"--module={MODULE}")
        if command.tool != "iree-run-module":
            return self._run(command, files, attempt, seconds)
        run = self._run(
            command.plus(f"--output_max_element_count={PRINTED_ELEMENTS}"), files, attempt, seconds
        )
        elided = tensors.elided_types(run.stdout)
        if run.code or run.limit or not any(elided):
            return run
        if all(tensors.storage(kind.element) for kind in elided if kind):
            outputs = (f"--output={f'+{OUTPUT}' if kind else ''}" for kind in elided)
            written = self._run(command.plus(*outputs), files, attempt, seconds)
            if not (written.code or written.limit):
                return replace(run, output=written.output)
        printing = f"--output_max_element_count={MOST_PRINTED_ELEMENTS}"
        return self._run(command.plus(printing), files, attempt, seconds)

    def _run(self, command: Command, files: Mapping[str, bytes], attempt: int, seconds: float | None) -> Run:
        files = {**files, MODULE: self.module}
        if any(len(arg) > MAX_ARGUMENT_CHARS for arg in command.args):  # Values that were typed out.
            listed = [arg for arg in command.args if option_name(arg) in VALUE_OPTIONS]
            files[FLAGS] = "".join(f"{' '.join(arg.split())}\n" for arg in listed).encode()
            command = command.without(*VALUE_OPTIONS).plus(f"--flagfile={FLAGS}")
        job = Job((command.tool, *command.args), files, seconds, attempt)
        if self.device is None:
            return self.runner.run(self.build, job)
        runs = []
        for flag in self.device.flags(self.build):
            argv = (command.tool, f"--device={flag}", *command.without("device").args)
            runs.append(self.runner.run(self.build, replace(job, argv=argv), self.device.extra))
            if not NO_DEVICE.search(runs[-1].stderr):
                return runs[-1]
        return runs[0]

    def unfitness(self, subgroup_sizes: Callable[[], set[int]]) -> str:
        """Why a run on this device would prove nothing. A subgroup mismatch gives wrong sums silently."""
        if self.device is None:
            return ""
        needs = [spirv.needs(shader) for shader in spirv.shaders(self.module)]
        ours = self.device.properties
        if lack := next(filter(None, (spirv.lack(need, ours) for need in needs)), ""):
            return f"{self.device.name} lacks {lack}"
        if any(need.uses_subgroups for need in needs) and (sizes := subgroup_sizes()) != {ours.subgroup_size}:
            assumed = " or ".join(map(str, sorted(sizes))) or "another size"
            return (
                f"its shaders assume subgroups of {assumed}, and {self.device.name} has {ours.subgroup_size}"
            )
        return ""

    def invalidity(self) -> str:
        """spirv-val's first complaint, if it has one."""
        if self.device is None:
            return ""
        shaders = spirv.shaders(self.module)
        for start in range(0, len(shaders), SHADERS_AT_ONCE):
            files = {f"{at:04}.spv": each for at, each in enumerate(shaders[start : start + SHADERS_AT_ONCE])}
            job = Job(("sh", "-c", _VALIDATE), files)
            run = self.runner.run(None, job, self.device.extra)
            if run.code == 1 and not run.limit:
                return run.stderr.strip().partition("\n")[0]
        return ""
