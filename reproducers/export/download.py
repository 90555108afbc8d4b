"""The files that show a failure on a person's own machine: the program, its inputs and the commands."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from reproducers.builds.budget import Budget
from reproducers.builds.model import Build
from reproducers.evaluate import options
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.evaluate.execution.targets import VULKAN_DEVICE
from reproducers.evaluate.session import input_of
from reproducers.export.shell import MODEL, SOURCE, command_line, is_data_file, left_out, safe_args
from reproducers.model import Command, Kind, Observation, Outcome, OutOfTime, Rewrite, Translation
from reproducers.search.investigation import Investigation
from rules.toolchains import is_runner
lazy from reproducers.evaluate.execution.program import ExecutionEvaluator

SCRIPT, NOTES, FLAGS = "commands.sh", "README.txt", "values.flags"
MOST_BYTES = 64 << 20  # Of a program with its inputs. Beyond it, `triage rerun --export` writes them.
EVERY_BUILD_BYTES = 1 << 20  # A larger program is respelt only for the last failing build and the latest.
LONGEST_VALUES = 2000  # Characters of inputs and expected values that still go on a command line.
MOST_EXPECTED = 1 << 20  # Elements of a result that are written out as the right answer.
SECONDS_FOR_ANSWER = 10  # It is usually among the triage's own runs.
_VALUE_OPTIONS = ("--input=", "--function_input=", "--expected_output=")


def folders(investigation: Investigation) -> dict[str, dict[str, bytes]]:
    """For each build that ran, the files that do what the bot did there."""
    evaluator = investigation.candidate.evaluator
    reading = evaluator.reading
    if len(reading.program) + sum(map(len, reading.files.values())) > MOST_BYTES:
        return {}
    tried = [(build, seen) for build, seen in investigation.tried if seen.run_key]
    failing = [(build, seen) for build, seen in tried if seen.outcome is Outcome.FAIL]
    if len(reading.program) > EVERY_BUILD_BYTES:
        tried = failing[-1:] + tried[-1:]
    spelt: dict[tuple[Rewrite, ...], tuple[Translation, bytes]] = {}
    made = {}
    calls = _calls(evaluator, [seen for _, seen in failing])
    for build, seen in tried:
        if seen.rewrites not in spelt:
            form = _form_that_ran(evaluator, build, seen)
            spelt[seen.rewrites] = form, input_of(reading, form)
        form, program = spelt[seen.rewrites]
        *commands, last = options.mended(form.commands, *seen.mended_options)
        commands += [last.plus(*more) for more in calls]
        files = {**reading.files, MODEL if reading.model else SOURCE: program}
        packages = dict.fromkeys(filter(None, (build.compiler.requirement, build.runtime.requirement)))
        release = f"{evaluator.session.toolchain.title} {build.name}"
        made[seen.build] = folder(release, commands, files, list(packages), reading.file_check)
    return made


def folder(
    release: str,
    commands: Sequence[Command],
    files: Mapping[str, bytes],
    packages: Sequence[str] = (),
    file_check: Command | None = None,
) -> dict[str, bytes]:
    """`files` with a script that holds the commands, and notes on running it."""
    notes = [f"Put the tools of {release} on the PATH, and run `sh {SCRIPT}` in this folder."]
    if packages:
        notes.append(f"`pip install {' '.join(packages)}{' onnx' * (MODEL in files)}` installs them.")
    if any(command.values("shared-libs") for command in commands):
        notes.append("Link the libraries that --shared-libs names into the folder first.")
    if any(device.startswith(VULKAN_DEVICE) for command in commands for device in command.values("device")):
        notes.append("It needs a Vulkan driver. Unless the issue names a GPU, Mesa's lavapipe will do.")
    unsafe = [f"--{name}" for name in left_out(commands)] + [name for name in files if not is_data_file(name)]
    if unsafe:
        notes.append(f"Left out as unsafe outside the sandbox: {ascii(', '.join(unsafe))[1:-1]}.")
    notes.append("The program is the reporter's, and your machine has no sandbox: read it first.")

    kept = {name: content for name, content in files.items() if is_data_file(name)}
    values = [arg for arg in safe_args(commands[-1]) if arg.startswith(_VALUE_OPTIONS)]
    flag_file = FLAGS if is_runner(commands[-1]) and sum(map(len, values)) > LONGEST_VALUES else ""
    if flag_file:
        kept[flag_file] = "".join(f"{arg}\n" for arg in values).encode()
        commands = [_without_values(each) if is_runner(each) else each for each in commands]
    script = command_line(commands, file_check=file_check, flag_file=flag_file)
    return kept | {SCRIPT: f"{script}\n".encode(), NOTES: "".join(f"{note}\n" for note in notes).encode()}


def _calls(evaluator: CompileEvaluator, failing: Sequence[Observation]) -> list[tuple[str, ...]]:
    """What is added to the last command, once for each function to call. With the right answer among it,
    the runner itself says that a value is wrong."""
    if not is_runner(evaluator.reading.commands[-1]):
        return [()]
    if not isinstance(evaluator, ExecutionEvaluator):
        return [()]
    sizes = [seen.mismatch.total for seen in failing if seen.mismatch]
    runner, expected = evaluator.session.runner, []
    if evaluator.reading.kind is Kind.WRONG_RESULT and sizes and max(sizes) <= MOST_EXPECTED:
        usual, runner.budget = runner.budget, Budget(SECONDS_FOR_ANSWER)
        with suppress(OutOfTime):
            expected = evaluator.expected_flags()
        runner.budget = usual
    return [(*call.args, *expected) for call in evaluator.calls.commands(Command(""))]


def _form_that_ran(evaluator: CompileEvaluator, build: Build, seen: Observation) -> Translation:
    forms = evaluator.session.forms(evaluator.reading, build)
    return next((form for form in forms if form.rewrites == seen.rewrites), forms[0])


def _without_values(command: Command) -> Command:
    return replace(command, args=tuple(arg for arg in command.args if not arg.startswith(_VALUE_OPTIONS)))
