"""Writes a case as a lit test, and runs that very text on each build that its header names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.evaluate import failures, file_check
from reproducers.evaluate.compiler import compiler_commands, has_failed
from reproducers.evaluate.execution import inputs, tensors
from reproducers.evaluate.execution.program import ExecutionEvaluator
from reproducers.export.shell import command_line, safe_args
from reproducers.model import BuildUnavailable, Command, Kind, Outcome, Run, Translation
from reproducers.reduce.controls import Control
from reproducers.reduce.trial import Case, Trial
from rules import signatures
from rules.model import Match
from rules.tokens import VALUE

AFRESH = 1000  # The number of an attempt that no search reaches, so that no stored run of it is used.
FILE_CHECK = Command("FileCheck")
_ADDRESS = re.compile(r"0x[\da-f]{8,}(?= rank)")


@dataclass(frozen=True)
class _Test:
    trial: Trial
    case: Case
    form: Translation
    has_checks: bool  # Its IR holds CHECK lines.

    def last_run(self, build: Build) -> tuple[Run, bool]:
        """The run that ends it, and whether that is the one which checks the result."""
        trial, reading = self.trial, self.trial.reading(self.case)
        evaluator = trial.evaluator(self.case, reading)
        seconds = trial.failure.seconds if reading.kind is Kind.HANG else None
        compiler = replace(evaluator.compiler(build), is_verbatim=True, attempt=AFRESH, seconds=seconds)
        run = compiler.pipe(compiler_commands(self.form.commands), self.form.ir.encode())[0]
        if has_failed(run):
            return run, False
        if self.has_checks:
            return file_check.run_check(trial.session, FILE_CHECK, self.form.ir, run), True
        if not isinstance(evaluator, ExecutionEvaluator):
            return run, False
        last = self.form.commands[-1]
        run = evaluator.executor(build, last, run.output).call(last, reading.files, AFRESH, seconds)
        return run, "[FAILED]" in run.stdout + run.stderr

    def failure(self) -> str:
        """How it fails on the failing build. Empty unless that is the failure which was being reduced."""
        trial = self.trial
        run, is_check = self.last_run(trial.build)
        if not (run.code or run.limit):
            return ""
        if trial.whole.kind is Kind.WRONG_RESULT:
            return f"its {'output is' if self.has_checks else 'values are'} wrong" if is_check else ""
        seen = failures.judge(trial.build.name, trial.whole.symptom, run, trial.whole.stage)
        # Some signatures name the pass, which only our own dump tells. The kept log is without that dump.
        is_same = signatures.compare(trial.failure.seen.log, failures.log_of(run), run.code) is Match.SAME
        return seen.detail if trial.is_alike(seen) or (is_same and seen.outcome is Outcome.FAIL) else ""

    def passes(self, build: Build) -> bool:
        try:
            return not has_failed(self.last_run(build)[0])
        except BuildUnavailable:
            return False


def write(trial: Trial, case: Case, control: Control | None, summary: str) -> str | None:
    """None if no spelling of it fails on the failing build, or if it no longer passes its control."""
    latest, reading = trial.failure.candidate.plan.builds[-1], trial.readable(case)
    commands, ir = reading.commands, (program := inert(reading.ir))
    if trial.executes:
        commands = (*commands[:-1], _run_command(trial, case))
    elif reading.kind is Kind.WRONG_RESULT and control:
        ir += "".join(f"\n// CHECK: {line}" for line in _check_lines(control.printed(case)))
    else:
        commands = tuple(compiler_commands(commands))

    def test(version: str, given: tuple[Command, ...] = commands) -> _Test:
        form = trial.session.translate_text(ir, given, version)
        return _Test(trial, case, replace(form, commands=tuple(map(for_lit, form.commands))), ir != program)

    good = [
        build
        for build in dict.fromkeys((*trial.failure.passing[:1], latest))
        if build.name != trial.build.name
    ]
    versions = dict.fromkeys(build.version for build in (latest, *good, trial.build))
    failing = [(each, detail) for each in map(test, versions) if (detail := each.failure())]
    if not failing:
        return None
    chosen, detail = max(failing, key=lambda found: any(map(found[0].passes, good)))
    passes = []
    for build in good:
        if chosen.passes(build):
            passes.append(f"Passes on {build.name}.")
        elif test(build.version).passes(build):
            passes.append(
                f"On {build.name} it needs `triage upgrade --build {build.version}`, and then passes."
            )
    if control and control.changes and not any(line.startswith("Passes") for line in passes):
        changed = test(control.build.version, control.commands(commands)).form.commands
        if replace(chosen, form=replace(chosen.form, commands=changed)).passes(control.build):
            passes.append(f"Passes on {control.build.name} {control.changes}.")
    if control and not passes:
        return None
    check = FILE_CHECK if chosen.has_checks else None
    lines = command_line(chosen.form.commands, "%s", "%t.vmfb", file_check=check).splitlines()
    header = [*(f"RUN: {line}" for line in lines), "", summary]
    header += [f"Fails as reported on {trial.build.name}: {inert(detail)}", *passes]
    if others := [name for name in reading.files if name in " ".join(lines)]:
        header.append(f"It also reads {', '.join(others)}, from the report.")
    return (
        "\n".join(f"// {' '.join(line.split())}".rstrip() for line in header)
        + f"\n\n{chosen.form.ir.strip()}\n"
    )


def _run_command(trial: Trial, case: Case) -> Command:
    """With the inputs and the right results spelt out, so that the test needs no other file."""
    given = (f"--input={each if isinstance(each, str) else inputs.spelt(each)}" for each in case.inputs)
    right = [each for each in trial.right_results(case) if each] if trial.is_about_values else []
    return case.commands[-1].plus(f"--function={case.function}", *given, *tensors.expected_flags(right))


def _check_lines(printed: str) -> Iterator[str]:
    """Names of values and addresses may differ from run to run."""
    for line in filter(None, map(str.strip, printed.splitlines())):
        plain = re.sub(r"\[\[|\{\{", lambda opening: "{{" + re.escape(opening[0]) + "}}", inert(line))
        yield _ADDRESS.sub("{{.*}}", re.sub(VALUE, "%{{.*}}", plain))


def for_lit(command: Command) -> Command:
    """Exactly as its RUN line will hold it."""
    return Command(command.tool, tuple(inert(" ".join(arg.split())) for arg in safe_args(command)))


def inert(text: str) -> str:
    """lit takes `RUN:` for a command wherever it stands, and this text may quote the report."""
    return re.sub(r"\b(RUN|DEFINE|REDEFINE|XFAIL|REQUIRES|UNSUPPORTED|END)([:.])", r"\1 \2", text)
