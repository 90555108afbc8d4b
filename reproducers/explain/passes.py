"""Names the pass that fails, never ends or miscompiles, and cuts out the IR just before it."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.evaluate import failures, pipelines
from reproducers.evaluate.compiler import compiler_commands, has_failed
from reproducers.evaluate.pipelines import Step
from reproducers.export.shell import command_line
from reproducers.model import Command, Kind, Outcome, Reading, Run, Stage
from reproducers.reduce.lit import for_lit, inert
from reproducers.reduce.trial import Trial
from reproducers.sandbox.job import OUTPUT
from reproducers.sandbox.logs import DUMP_BEFORE
from rules.model import option_name
from rules.pipelines import passes
from rules.toolchains import ToolRole, role_of

_RECORDED = re.compile(
    r'\bpipeline: "((?:[^"\\]|\\.)*)"|^// configuration: .*?pass-pipeline=\'(.*?)\'', re.MULTILINE
)
_RECORD = re.compile(
    r",?\s*external_resources: \{.*?\n  \}|^// configuration: .*\n", re.DOTALL | re.MULTILINE
)
_HEADER = re.compile(r"(?:\S*::)?(\w+)(?:(?: \(|: )([\w-]+))?.*\n")


@dataclass(frozen=True)
class Culprit:
    name: str | None = None
    reproducer: str | None = None
    evidence: tuple[str, ...] = ()


def find_pass(trial: Trial, reading: Reading) -> Culprit:
    """`reading` is the smallest that was seen to fail."""
    if trial.executes:
        return Culprit()
    if reading.kind is Kind.WRONG_RESULT or reading.stage is Stage.RUN:
        return _miscompiling(trial)
    form = trial.session.translate(reading, trial.build.version)
    _, command, source = replace(trial.compiler, seconds=trial.failure.seconds).pipe(
        compiler_commands(form.commands), form.ir.encode()
    )
    return (_endless if reading.kind is Kind.HANG else _failing)(trial, command, source)


def _failing(trial: Trial, command: Command, source: bytes) -> Culprit:
    """MLIR's pass manager itself records the innermost pass that was running, with its options."""
    recording = f"--mlir-pass-pipeline-crash-reproducer={OUTPUT}", "--mlir-pass-pipeline-local-reproducer"
    text = _run(trial, command, source, *recording).output.decode(errors="replace")
    found = _RECORDED.search(text)
    pipeline = found[1] or found[2] if found else ""
    names = [item.name for item in passes(pipeline)]
    if len(names) != 1:
        signature = trial.failure.seen.signature
        name = signature.failing_pass if signature else ""
        return (
            Culprit(name, evidence=(f"The log of the failure names the pass {name}.",)) if name else Culprit()
        )
    ir = re.sub(r"\{-#\s*#-\}", "", _RECORD.sub("", text))
    reproducer = _replayed(trial, command, f"--pass-pipeline={pipeline}", ir)
    alone = " Run alone on the IR just before it, it fails in the same way." * bool(reproducer)
    return Culprit(names[0], reproducer, (f"The pass manager was running {names[0]}.{alone}",))


def _endless(trial: Trial, command: Command, source: bytes) -> Culprit:
    """A pass is stuck if the log ends with it, whether the tool is given half the time or all of it."""

    def last_dump(attempt: int) -> str:
        seconds = trial.failure.seconds / (1 + attempt)
        run = _run(trial, command, source, "--mlir-print-ir-before-all", seconds=seconds, attempt=attempt)
        _, mark, dump = run.stderr.rpartition(DUMP_BEFORE.decode())
        return dump if mark and run.limit in ("time", "memory") else ""

    with ThreadPoolExecutor(2) as pool:
        late, early = pool.map(last_dump, range(2))
    header = _HEADER.match(late)
    if not header or late != early:
        return Culprit()
    name = header[2] or header[1]
    own = [arg for arg in command.args if arg.lstrip("-").partition("=")[0] == name]
    reproducer = _replayed(trial, command, own[-1] if own else f"--{name}", late[header.end() :])
    alone = " Run alone on the IR just before it, it does not end either." * bool(reproducer)
    return Culprit(name, reproducer, (f"{name} starts, and no later pass does.{alone}",))


def _run(
    trial: Trial,
    command: Command,
    source: bytes,
    *options: str,
    seconds: float | None = None,
    attempt: int = 0,
) -> Run:
    added = Command(command.tool, (*options, "--mlir-disable-threading"))
    spelt = trial.session.translate_text("", (added,), trial.build.version).commands[0].args
    command = command.without(*map(option_name, spelt)).plus(*spelt, "-o=/dev/null")
    return replace(trial.compiler, is_verbatim=True, seconds=seconds, attempt=attempt).run(command, source)


def _replayed(trial: Trial, original: Command, option: str, ir: str) -> str | None:
    """The IR as a file with a RUN line, if that one pass fails on it in the same way."""
    reading = ("--allow-unregistered-dialect",) * bool(original.values("allow-unregistered-dialect"))
    command = Command(trial.session.toolchain.tool(ToolRole.OPTIMIZER), (option, *reading))
    command = for_lit(command)
    text = f"// RUN: {command_line([command], '%s')}\n\n{inert(ir.strip())}\n"
    run = replace(trial.compiler, is_verbatim=True, seconds=trial.failure.seconds).run(command, text.encode())
    seen = failures.judge(trial.build.name, trial.whole.symptom, run, Stage.COMPILE)
    return text if has_failed(run) and seen.outcome is Outcome.FAIL else None


def _miscompiling(trial: Trial) -> Culprit:
    """Each pass is left out in turn. Of those without which the result is right, the earlier ones only
    prepare the IR that the last gets wrong."""
    reading = trial.failure.evaluator.reading
    steps = pipelines.steps(reading.commands)
    if len(steps) == 1:
        return Culprit(steps[0].name, evidence=(f"{steps[0].name} is the only pass.",))

    def outcome(gone: list[Step]) -> Outcome:
        changed = replace(reading, commands=pipelines.without(reading.commands, gone))
        evaluator = replace(trial.failure.evaluator, reading=changed)
        return evaluator.evaluate(trial.build, seconds=trial.failure.seconds).outcome

    outcomes = dict(zip(steps, trial.each(steps, lambda step: outcome([step])), strict=False))
    if len(outcomes) < len(steps):
        return Culprit()
    for step in (step for step in reversed(steps) if outcomes[step] is Outcome.PASS):
        return Culprit(
            step.name, evidence=(f"{step.name} is the last pass without which the result is right.",)
        )
    needed = [step for step in steps if outcomes[step] is not Outcome.FAIL]
    if len(needed) == 1 and outcome([step for step in steps if step not in needed]) is Outcome.FAIL:
        return Culprit(
            needed[0].name, evidence=(f"The result is wrong with {needed[0].name} as the only pass.",)
        )
    return _against_good_build(trial, steps)


def _against_good_build(trial: Trial, steps: list[Step]) -> Culprit:
    """The failing build runs the first passes, and a good build the rest."""
    reading, session = trial.whole, trial.session
    for good in trial.failure.passing[:1]:

        def outcome(count: int, good: Build = good) -> Outcome:
            first = [
                each
                for each in pipelines.without(reading.commands, steps[count:])
                if role_of(each) is ToolRole.OPTIMIZER
            ]
            form = session.translate_text(reading.ir, tuple(first), trial.build.version)
            run = trial.compiler.pipe(form.commands, form.ir.encode())[0]
            rest = replace(
                reading,
                ir=run.output.decode(errors="replace"),
                commands=pipelines.without(reading.commands, steps[:count]),
            )
            return (
                Outcome.SKIP
                if has_failed(run)
                else replace(trial.failure.evaluator, reading=rest).evaluate(good).outcome
            )

        outcomes = list(trial.each(range(len(steps) + 1) if steps else (), outcome))
        for step, pair in zip(steps, itertools.pairwise(outcomes), strict=False):
            if pair == (Outcome.PASS, Outcome.FAIL):
                seen = f"It is right if {good.name} takes over before {step.name}, and wrong if after it."
                return Culprit(step.name, evidence=(seen,))
    return Culprit()
