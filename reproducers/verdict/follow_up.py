"""Takes a program that passes on the latest build the rest of the way, and says what that shows."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from reproducers.evaluate.compiler import compiler_commands
from reproducers.evaluate.compiling import Baseline
from reproducers.evaluate.evaluator import compiles_module
from reproducers.evaluate.execution import targets
from reproducers.model import (
    Assumed,
    Command,
    Finding,
    Kind,
    Observation,
    Outcome,
    OutOfTime,
    Reading,
    Report,
    Sighting,
    Stage,
    Symptom,
)
from reproducers.search.candidate import Candidate
from rules.toolchains import CPU, IREE, ToolRole, backends, is_runner
lazy from reproducers.evaluate.execution.program import execution_evaluator


@dataclass(frozen=True)
class FollowUp:
    reached: Stage | None
    findings: tuple[Finding, ...] = ()
    problem: Report | None = None  # The finding that is a problem, as if someone had reported it.


def follow_up(candidate: Candidate) -> FollowUp:
    reading, seen = candidate.given, candidate.latest
    compile_command = compiler_commands(reading.commands)[-1]
    if seen.outcome is not Outcome.PASS or not compiles_module(reading):
        return FollowUp(seen.reached)
    if reading.kind is Kind.WRONG_RESULT or not backends(compile_command):
        return FollowUp(seen.reached, _invalid_spirv(seen))
    if target := targets.compiled_only(compile_command, ""):
        text = f"It was compiled only: {target} cannot run here."
        return FollowUp(seen.reached, (Finding("compiled-only", text),))
    on_vulkan = targets.default_device(compile_command) == targets.VULKAN_DEVICE
    executed = _to_execute(reading, on_vulkan)
    try:
        finding, ran = _executed(candidate, executed, on_vulkan)
    except OutOfTime:
        return FollowUp(seen.reached)
    reached = Stage.RUN if Stage.RUN in (seen.reached, ran.reached) else seen.reached
    return FollowUp(
        reached, (finding, *_invalid_spirv(ran)), _as_report(executed, ran) if finding.is_problem else None
    )


def _to_execute(reading: Reading, on_vulkan: bool) -> Reading:
    has_answer = any(reading.expectation.values) or "check.expect_" in reading.ir
    # Without an answer the CPU is what others are held against, so there it need only finish.
    symptom = Symptom(Kind.WRONG_RESULT if on_vulkan or has_answer else Kind.RUNTIME_ERROR, Stage.RUN)
    commands = reading.commands
    if on_vulkan and not is_runner(commands[-1]):
        options = f"--device={targets.VULKAN_DEVICE}", targets.BOUNDS_CHECKS
        commands += (Command(IREE.tool(ToolRole.RUNNER), options),)
    return replace(reading, commands=commands, symptom=symptom)


def _as_report(reading: Reading, ran: Observation) -> Report:
    """It is about the program as the bot ran it, so doubts about reading the thread do not apply."""
    symptom = Symptom(Kind.WRONG_RESULT, Stage.RUN)
    if ran.signature:
        symptom = Symptom(ran.signature.kind, Stage.RUN, adopted_log=ran.log)
    own = replace(
        reading,
        symptom=symptom,
        expectation=replace(reading.expectation, wrong_values=(), right_backend=CPU),
        sighting=Sighting("the finding", version=ran.build),
        words="",
        assumptions=(),
    )
    return Report(IREE.name, symptom, (own,), sightings=(own.sighting,))


def _executed(candidate: Candidate, reading: Reading, on_vulkan: bool) -> tuple[Finding, Observation]:
    """A finding is a problem only if a control shows that the fault is not ours."""
    session, latest = candidate.evaluator.session, candidate.plan.builds[-1]
    baseline = Baseline((latest,), trusts_one_reference=True)
    program = execution_evaluator(session, reading, baseline)
    oracle, generated = program.oracle, program.calls.generated
    with ThreadPoolExecutor(1) as pool:
        if on_vulkan and not program.calls.obstacle and not any(oracle.expected):  # It will be needed.
            pool.submit(oracle.answer)
        ran = program.evaluate(latest)
    device = f"Vulkan ({session.vulkan_device().name})" if on_vulkan else "the CPU"
    inputs = " with generated inputs" if generated else ""
    caveat = ""
    if generated and generated.has_chosen_sizes:  # They may break a constraint that the types do not state.
        caveat = " The bot chose the dynamic sizes, which may not suit the program."
    elif generated and generated.has_chosen_indices:
        caveat = " The bot chose the integers, which the program may use as indices beyond a table's end."
    elif reading.assumes(Assumed.DERIVED_IR) and ran.outcome is Outcome.OTHER:
        caveat = " The bot made this program from the log, which may be why."
    elif ran.outcome is Outcome.OTHER and ran.reached is not Stage.RUN and not program.oracle.control(latest):
        caveat = " No other backend runs these inputs either, so they may be the cause."
    if ran.outcome is Outcome.FAIL and ran.mismatch and program.may_be_rounding(latest):
        text = f"It runs on {device}{inputs}: {ran.detail}, but rounding that grows can explain that."
        return Finding("ran", text), ran
    if ran.outcome is Outcome.FAIL:
        text = f"Its values on {device} are wrong on {ran.build}{inputs}: {ran.detail}.{caveat}"
        return Finding("wrong-values", text, not caveat, ran.mismatch), ran
    if ran.outcome is Outcome.OTHER:
        text = f"It fails to run on {device} on {ran.build}{inputs}: {ran.detail}.{caveat}"
        return Finding("run-fails", text, not caveat, ran.mismatch), ran
    if ran.reached is not Stage.RUN:
        return Finding("not-run", f"It was not run on {device}: {ran.detail}."), ran
    return Finding("ran", f"It runs on {device}{inputs}{f': {ran.detail}' if ran.detail else ''}."), ran


def _invalid_spirv(seen: Observation) -> tuple[Finding, ...]:
    """It keeps no issue open: where the module runs and its values are right, this is another bug."""
    text = f"spirv-val rejects its SPIR-V on {seen.build}: {seen.invalid_spirv}"
    return (Finding("invalid-spirv", text),) if seen.invalid_spirv else ()
