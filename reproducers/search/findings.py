"""Takes a program that passes on the latest build the rest of the way, and says what that shows."""

from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.execution import targets
from reproducers.model import Command, Finding, Kind, Observation, Outcome, Stage, Symptom
from reproducers.running.trial import Trial


@dataclass(frozen=True)
class Further:
    reached: Stage | None
    findings: tuple[Finding, ...] = ()


def go_further(trial: Trial, latest: Build, seen: Observation) -> Further:
    compile_command = targets.compiler_commands(trial.reproducer.commands)[-1]
    if seen.outcome is not Outcome.PASS or not targets.makes_module(compile_command):
        return Further(seen.reached)
    if trial.kind is Kind.WRONG_RESULT or not targets.backends(compile_command):
        return Further(seen.reached, _invalid_spirv(seen))
    if target := targets.compiled_only(compile_command, ""):
        return Further(
            seen.reached, (Finding("compiled-only", f"It was compiled only: {target} cannot run here."),)
        )

    on_vulkan = targets.device_for(compile_command) == targets.VULKAN
    has_answer = trial.reproducer.expectation.values or "check.expect_" in trial.reproducer.ir
    # Without an answer the CPU is what others are held against, so there it need only finish.
    symptom = Symptom(Kind.WRONG_RESULT if on_vulkan or has_answer else Kind.RUNTIME_ERROR, Stage.RUN)
    commands = trial.reproducer.commands
    if on_vulkan and commands[-1].tool not in targets.RUNNERS:
        commands += (Command("iree-run-module", (f"--device={targets.VULKAN}", targets.BOUNDS_CHECKS)),)
    program = Trial(trial.lab, replace(trial.reproducer, commands=commands, symptom=symptom), (latest,))
    ran = program.observe(latest)
    device = f"Vulkan ({trial.lab.vulkan_device().name})" if on_vulkan else "the CPU"
    reached = Stage.RUN if Stage.RUN in (seen.reached, ran.reached) else seen.reached
    return Further(reached, (_finding(program, ran, device), *_invalid_spirv(ran)))


def _finding(program: Trial, ran: Observation, device: str) -> Finding:
    generated = program.program.calls.generated
    inputs = " with generated inputs" if generated else ""
    # Sizes that we chose may break a constraint that the types do not state.
    may_be_ours = bool(generated and generated.has_chosen_sizes)
    caveat = " The bot chose the dynamic sizes, which may not suit the program." if may_be_ours else ""
    if ran.outcome is Outcome.FAIL:
        text = f"Its values on {device} are wrong on {ran.build}{inputs}: {ran.detail}.{caveat}"
        return Finding("wrong-values", text, not may_be_ours, ran.mismatch)
    if ran.outcome is Outcome.OTHER:
        refuses_inputs = bool(generated) and "INVALID_ARGUMENT" in ran.log  # As when f64 was demoted.
        text = f"It fails to run on {device} on {ran.build}{inputs}: {ran.detail}.{caveat}"
        return Finding("run-fails", text, not (may_be_ours or refuses_inputs))
    if ran.reached is not Stage.RUN:
        return Finding("not-run", f"It was not run on {device}: {ran.detail}.")
    return Finding("ran", f"It runs on {device}{inputs}{f': {ran.detail}' if ran.detail else ''}.")


def _invalid_spirv(seen: Observation) -> tuple[Finding, ...]:
    """It keeps no issue open: where the module runs and its values are right, this is another bug."""
    text = f"spirv-val rejects its SPIR-V on {seen.build}: {seen.invalid_spirv}"
    return (Finding("invalid-spirv", text),) if seen.invalid_spirv else ()
