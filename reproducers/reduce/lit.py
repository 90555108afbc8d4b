"""Writes a reduced reproducer as a lit test in today's syntax, and says on which builds it was tried."""

from dataclasses import replace

from reproducers.builds.model import Build
from reproducers.model import Kind, Outcome
from reproducers.running.trial import Trial
from reproducers.shell import command_line

_SAYINGS = {
    Outcome.PASS: "Passes",
    Outcome.FAIL: "Fails as reported",
    Outcome.OTHER: "Fails in another way",
    Outcome.SKIP: "Cannot be run",
}


def readable(trial: Trial, build: Build) -> Trial:
    """With its IR in the custom form, as `build` prints it."""
    form = trial.lab.translate(trial.reproducer, build.version)
    printed = trial.tools(build).parse(form.commands[0], form.ir.encode()).output.decode(errors="replace")
    return replace(trial, reproducer=replace(trial.reproducer, ir=printed or form.ir))


def write(trial: Trial, summary: str, failing: Build, latest: Build, seconds: float) -> str:
    trial = readable(trial, failing)
    today = trial.lab.translate(trial.prepared, latest.version)
    commands = list(today.commands)
    if trial.executes:
        expected = trial.program.expected_flags() if trial.kind is Kind.WRONG_RESULT else []
        commands[-1:] = [call.plus(*expected) for call in trial.program.named(commands[-1])]

    header = [f"RUN: {line}" for line in command_line(commands, "%s", "%t.vmfb").splitlines()] + ["", summary]
    for build in dict.fromkeys((failing, latest)):
        seen = trial.observe(build, seconds=seconds)
        detail = f": {seen.detail}" if seen.detail and seen.outcome is not Outcome.PASS else "."
        header.append(f"{_SAYINGS[seen.outcome]} on {build.name}{detail}")
    if trial.executes and trial.program.reproducer.files:
        header.append(
            f"It reads {', '.join(trial.program.reproducer.files)}, which `triage rerun --export` writes."
        )
    return "\n".join(f"// {' '.join(line.split())}".rstrip() for line in header) + f"\n\n{today.ir.strip()}\n"
