"""Decides what a failed run is: the reported failure, another one, or a build's refusal of the input."""

import re
import signal
from dataclasses import replace

from reproducers.model import Command, Kind, Observation, Outcome, Run, Signature, Stage, Symptom
from reproducers.running.tools import EMPTY_MODULE, JIT_RUNNERS, Tools, has_failed, lacks_tool
from rules import signatures
from rules.model import Match

LOG_KEPT = 3000
SHORTEST_HANG_SECONDS = 4
NO_DEVICE = re.compile(r"creating device '|resolving (?:dependencies for|device)|unsupported device path")
_DUMP = re.compile(r"// -----// IR Dump .*(?:\n(?!\S*:? ?(?:error|warning|note): |P[Ll]|Stack dump).*)*")
_RUNNER_REFUSAL = re.compile(r"FLAGS ERROR|unrecognized command-line flag|no driver '\S+' registered")
_NO_LIBRARY = re.compile(r"Failed to create MemoryBuffer for: \S*/(lib\w+)")
_UNKNOWN_OPTION = re.compile(r"Unknown command line argument|does not refer to a registered pass")


def log_of(run: Run) -> str:
    return run.stderr + run.stdout[:LOG_KEPT]


def observed(build: str, outcome: Outcome, detail: str, run: Run, reached: Stage | None) -> Observation:
    """The dumps that tell the failing pass were asked for by us, so they are not shown."""
    log = _DUMP.sub("", log_of(run))[:LOG_KEPT].strip()
    return Observation(build, outcome, detail, reached, log=log, run_key=run.key)


def of_compiler(
    tools: Tools, symptom: Symptom | None, run: Run, command: Command, source: bytes
) -> Observation:
    """Exit codes cannot tell a rejection from a bug, so the command is also tried on an empty module
    and the IR with no passes. A failure that is plainly the reported one needs neither check."""
    name = tools.build.name
    stage = Stage.RUN if command.tool in JIT_RUNNERS else Stage.COMPILE
    if lacks_tool(run):
        return observed(name, Outcome.SKIP, f"has no {command.tool}", run, None)
    if library := _NO_LIBRARY.search(run.stderr):
        return observed(name, Outcome.SKIP, f"has no {library[1]}", run, Stage.COMPILE)
    seen = _judge(name, symptom, run, stage)
    if seen.outcome is Outcome.SKIP or (seen.outcome is Outcome.FAIL and not (seen.signal_only or run.limit)):
        return seen
    syntax = tools.parse(command, source)
    if has_failed(syntax) and not syntax.limit and _kind(syntax) is not Kind.CRASH:
        return _rejected(name, syntax)
    if not run.limit and _fails_without_ir(tools, command, run):
        return _rejected(name, run)
    return seen


def of_runtime(build: str, symptom: Symptom | None, run: Run) -> Observation:
    seen = _judge(build, symptom, run, Stage.RUN)
    if seen.outcome is Outcome.FAIL and not seen.signal_only:
        return seen
    if lacks_tool(run):
        return observed(build, Outcome.SKIP, f"has no {run.argv[0]}", run, Stage.COMPILE)
    if run.code == 128 + signal.SIGILL:
        return observed(
            build, Outcome.SKIP, "this machine lacks the target's CPU features", run, Stage.COMPILE
        )
    if _RUNNER_REFUSAL.search(log_of(run)):
        return _rejected(build, run)
    if NO_DEVICE.search(run.stderr):  # The program never ran, and the cause may be this machine.
        return observed(build, Outcome.SKIP, "the device could not be set up", run, Stage.COMPILE)
    return seen


def _judge(build: str, symptom: Symptom | None, run: Run, stage: Stage) -> Observation:
    reached = Stage.COMPILE if stage is Stage.RUN else Stage.PARSE
    same_stage = symptom is not None and (symptom.stage is Stage.RUN) == (stage is Stage.RUN)
    # An endless loop that allocates reaches the limit on memory first.
    is_endless = run.limit == "time" or (run.limit == "memory" and run.seconds >= SHORTEST_HANG_SECONDS)
    if is_endless and same_stage and symptom and symptom.kind is Kind.HANG:
        return observed(build, Outcome.FAIL, f"did not finish in {run.seconds:.0f} s", run, reached)
    if run.limit:
        return observed(build, Outcome.SKIP, f"hit the bot's limit on {run.limit}", run, reached)
    signature = _signature(run)
    match = _compare(symptom, run, same_stage) if symptom and signature else Match.DIFFERENT
    outcome = Outcome.OTHER if match is Match.DIFFERENT else Outcome.FAIL
    detail = signature.title if signature else f"exited with {run.code}"
    seen = observed(build, outcome, detail, run, reached)
    return replace(seen, signature=signature, signal_only=match is Match.SIGNAL_ONLY)


def _compare(symptom: Symptom, run: Run, same_stage: bool) -> Match:
    if symptom.kind in (Kind.HANG, Kind.WRONG_RESULT) or (symptom.kind is Kind.CRASH and not same_stage):
        return Match.DIFFERENT
    reported = signatures.classify(symptom.log)
    if reported is None or (symptom.kind is Kind.CRASH and reported.kind is Kind.DIAGNOSTIC):
        # The thread tells of a crash in words only.
        return Match.SIGNAL_ONLY if symptom.kind is _kind(run) is Kind.CRASH else Match.DIFFERENT
    return signatures.compare(symptom.log, log_of(run), run.code)


def _fails_without_ir(tools: Tools, command: Command, run: Run) -> bool:
    """A bare crash on an empty module is the pass's bug, not a refusal of its options."""
    if _UNKNOWN_OPTION.search(run.stderr):
        return True
    empty = replace(tools, attempt=0, seconds=None).run(command, EMPTY_MODULE)
    if (
        not has_failed(empty)
        or empty.limit
        or (_kind(empty) is Kind.CRASH and "error" not in empty.stderr.lower())
    ):
        return False
    return signatures.compare(log_of(empty), log_of(run), run.code) is not Match.DIFFERENT or not _signature(
        empty
    )


def _rejected(build: str, run: Run) -> Observation:
    construct = signatures.rejection(log_of(run))
    return replace(observed(build, Outcome.SKIP, f"rejects {construct}", run, None), unknown_syntax=construct)


def _signature(run: Run) -> Signature | None:
    return signatures.classify(log_of(run), run.code)


def _kind(run: Run) -> Kind | None:
    signature = _signature(run)
    return signature.kind if signature else None
