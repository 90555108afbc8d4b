"""Decides what a failed run is: the reported failure, another one, or a build's refusal of the input."""

import re
import signal
from dataclasses import replace

from reproducers.evaluate.compiler import EMPTY_MODULE, INPUT, Compiler, has_failed, lacks_tool
from reproducers.model import Command, Kind, Observation, Outcome, Reason, Run, Signature, Stage, Symptom
from rules import signatures
from rules.model import Match
from rules.toolchains import ToolRole, role_of

LOG_KEPT = 3000
LACKS = "has no "  # How the detail of a skip for a missing tool starts.
UNFINISHED = "did not finish"  # And that of a hang that was stopped for its time.
NO_DEVICE = re.compile(r"creating device '|resolving (?:dependencies for|device)|unsupported device path")
_DUMP = re.compile(r"// -----// IR Dump .*(?:\n(?!\S*:? ?(?:error|warning|note): |P[Ll]|Stack dump).*)*")
# The line of some other file that a diagnostic quotes, because a `loc(...)` named that file.
_FOREIGN_LINE = re.compile(rf"^((?!{INPUT}:)\S[^\n:]*:\d+:\d+: \w+: .*)\n.*\n[ ~\t]*\^[ ~]*$", re.MULTILINE)
_RUNNER_REFUSAL = re.compile(r"FLAGS ERROR|unrecognized command-line flag|no driver '\S+' registered")
_MISSING = re.compile(
    r"Failed to create MemoryBuffer for: \S*/(lib\w+)|error while loading shared libraries: (lib[\w+-]+)"
    r"|required (system linker) tool|^sh: (?:\d+: )?(\S+): not found",
    re.MULTILINE,
)
_UNKNOWN_OPTION = re.compile(r"Unknown command line argument|does not refer to a registered pass")


def log_of(run: Run) -> str:
    return run.stderr + run.stdout[:LOG_KEPT]


def observed(build: str, outcome: Outcome, detail: str, run: Run, reached: Stage | None) -> Observation:
    """The dumps that tell the failing pass were asked for by us, so they are not shown."""
    log = _FOREIGN_LINE.sub(r"\1", _DUMP.sub("", log_of(run))[: 2 * LOG_KEPT])[:LOG_KEPT].strip()
    reason = Reason.NOT_RUNNABLE if outcome is Outcome.SKIP else None
    return Observation(build, outcome, detail, reached, log=log, run_key=run.key, reason=reason)


def of_compiler(
    compiler: Compiler, symptom: Symptom | None, run: Run, command: Command, source: bytes
) -> Observation:
    """Exit codes cannot tell a rejection from a bug, so the command is also tried on an empty module
    and the IR with no passes. A failure that is plainly the reported one needs neither check."""
    name = compiler.build.name
    stage = Stage.RUN if role_of(command) is ToolRole.JIT else Stage.COMPILE
    if lacks_tool(run):
        return observed(name, Outcome.SKIP, f"{LACKS}{command.tool}", run, None)
    if missing := _MISSING.search(run.stderr):
        return observed(name, Outcome.SKIP, f"{LACKS}{missing[missing.lastindex or 0]}", run, None)
    seen = judge(name, symptom, run, stage)
    if seen.outcome is Outcome.SKIP or seen.is_strong:
        return seen
    if role_of(command) is ToolRole.IMPORTER:  # It runs on today's `onnx` package, which may be the cause.
        return seen.skipped(Reason.NOT_RUNNABLE, f"cannot import the model: {seen.detail}")
    syntax = compiler.parse(command, source)
    if has_failed(syntax) and not syntax.limit and _kind(syntax) is not Kind.CRASH:
        return _rejected(name, syntax)
    if not run.limit and _fails_without_ir(compiler, command, run):
        return _rejected(name, run)
    return seen


def of_runtime(build: str, symptom: Symptom | None, run: Run) -> Observation:
    seen = judge(build, symptom, run, Stage.RUN)
    if seen.is_strong:
        return seen
    if lacks_tool(run):
        return observed(build, Outcome.SKIP, f"{LACKS}{run.argv[0]}", run, Stage.COMPILE)
    if run.code == 128 + signal.SIGILL:
        return observed(
            build, Outcome.SKIP, "this machine lacks the target's CPU features", run, Stage.COMPILE
        )
    if _RUNNER_REFUSAL.search(log_of(run)):
        return _rejected(build, run)
    if NO_DEVICE.search(run.stderr):  # The program never ran, and the cause may be this machine.
        return observed(build, Outcome.SKIP, "the device could not be set up", run, Stage.COMPILE)
    return seen


def judge(build: str, symptom: Symptom | None, run: Run, stage: Stage) -> Observation:
    """By the run alone, with no control."""
    reached = Stage.COMPILE if stage is Stage.RUN else Stage.PARSE
    same_stage = symptom is not None and (symptom.stage is Stage.RUN) == (stage is Stage.RUN)
    # An endless loop that allocates reaches the limit on memory first.
    if run.limit in ("time", "memory") and same_stage and symptom and symptom.kind is Kind.HANG:
        detail = f"{UNFINISHED} in {run.seconds:.0f} s" if run.limit == "time" else "allocates without end"
        return observed(build, Outcome.FAIL, detail, run, reached)
    if run.limit:
        return observed(build, Outcome.SKIP, f"hit the bot's limit on {run.limit}", run, reached)
    signature = _signature(run)
    match = _compare(symptom, run, same_stage) if symptom and signature else Match.DIFFERENT
    if symptom and match is Match.SAME and signature and signature.kind is Kind.DIAGNOSTIC:
        run = replace(run, stderr=signatures.from_reported(symptom.adopted_log or symptom.log, run.stderr))
        signature = _signature(run)
    outcome = Outcome.OTHER if match is Match.DIFFERENT else Outcome.FAIL
    return replace(
        observed(build, outcome, signature.title if signature else f"exited with {run.code}", run, reached),
        signature=signature,
        signal_only=match is Match.SIGNAL_ONLY,
        is_strong=match is Match.SAME and bool(symptom and symptom.log),
    )


def _compare(symptom: Symptom, run: Run, same_stage: bool) -> Match:
    if symptom.kind in (Kind.HANG, Kind.WRONG_RESULT) or (symptom.kind is Kind.CRASH and not same_stage):
        return Match.DIFFERENT
    log = symptom.adopted_log or symptom.log
    reported = signatures.classify(log)
    if reported is None or (symptom.kind is Kind.CRASH and reported.kind is Kind.DIAGNOSTIC):
        # The thread tells of a crash in words only.
        return Match.SIGNAL_ONLY if symptom.kind is _kind(run) is Kind.CRASH else Match.DIFFERENT
    return signatures.compare(log, log_of(run), run.code)


def _fails_without_ir(compiler: Compiler, command: Command, run: Run) -> bool:
    """A bare crash on an empty module is the pass's bug, not a refusal of its options."""
    if _UNKNOWN_OPTION.search(run.stderr):
        return True
    if role_of(command) is ToolRole.JIT:  # It finds no entry point there.
        return False
    empty = replace(compiler, attempt=0, seconds=None).run(command, EMPTY_MODULE)
    is_bare_crash = _kind(empty) is Kind.CRASH and "error" not in empty.stderr.lower()
    if not has_failed(empty) or empty.limit or is_bare_crash:
        return False
    is_alike = signatures.compare(log_of(empty), log_of(run), run.code) is not Match.DIFFERENT
    return is_alike or not _signature(empty)


def _rejected(build: str, run: Run) -> Observation:
    construct = signatures.rejection(log_of(run))
    seen = observed(build, Outcome.SKIP, f"rejects {construct}", run, None)
    return replace(seen, unknown_syntax=construct, reason=Reason.UNKNOWN_SYNTAX)


def _signature(run: Run) -> Signature | None:
    return signatures.classify(log_of(run), run.code)


def _kind(run: Run) -> Kind | None:
    signature = _signature(run)
    return signature.kind if signature else None
