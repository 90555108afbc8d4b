"""Writes a reduced reproducer as a lit test in today's syntax, and says on which builds it was tried."""

from reproducers.builds.model import Build
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.evaluate.execution.program import ExecutionEvaluator
from reproducers.export.shell import command_line
from reproducers.model import Kind, Outcome

_SAYINGS = {
    Outcome.PASS: "Passes",
    Outcome.FAIL: "Fails as reported",
    Outcome.OTHER: "Fails in another way",
    Outcome.SKIP: "Cannot be run",
}


def write(evaluator: CompileEvaluator, summary: str, failing: Build, latest: Build, seconds: float) -> str:
    reading = evaluator.reading
    today = evaluator.session.translate(reading, latest.version)
    commands = list(today.commands)
    if isinstance(evaluator, ExecutionEvaluator):
        expected = evaluator.expected_flags() if reading.kind is Kind.WRONG_RESULT else []
        commands[-1:] = [call.plus(*expected) for call in evaluator.calls.commands(commands[-1])]

    header = [f"RUN: {line}" for line in command_line(commands, "%s", "%t.vmfb").splitlines()] + ["", summary]
    for build in dict.fromkeys((failing, latest)):
        seen = evaluator.evaluate(build, seconds=seconds)
        detail = f": {seen.detail}" if seen.detail and seen.outcome is not Outcome.PASS else "."
        header.append(f"{_SAYINGS[seen.outcome]} on {build.name}{detail}")
    if reading.files:
        header.append(f"It reads {', '.join(reading.files)}, which `triage rerun --export` writes.")
    return "\n".join(f"// {' '.join(line.split())}".rstrip() for line in header) + f"\n\n{today.ir.strip()}\n"
