"""Writes a folder with which someone who has the hardware can run a reproducer without the bot."""

import json
from importlib import resources
from pathlib import Path

from reproducers.builds.model import Build
from reproducers.evaluate.compiler import has_failed
from reproducers.evaluate.evaluator import compiles_module
from reproducers.evaluate.execution.program import ExecutionEvaluator, execution_evaluator
from reproducers.evaluate.session import input_of
from reproducers.export.shell import MODEL, MODULE, SOURCE, command_line, is_data_file, safe_args
from reproducers.model import InputError
from reproducers.search.investigation import Investigation


def export(investigation: Investigation, folder: Path) -> None:
    """One subfolder for each build that was tried and that parsed the IR."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    candidate = investigation.candidate
    session, baseline = candidate.evaluator.session, candidate.evaluator.baseline
    program = (
        execution_evaluator(session, candidate.given, baseline) if compiles_module(candidate.given) else None
    )
    reading = program.reading if program else candidate.reading
    for name, content in reading.files.items():
        if is_data_file(name):
            (folder / name).write_bytes(content)
    if program and (expected := program.expected_flags()):
        (folder / "expected.flags").write_text("\n".join(expected) + "\n")
    runs = []
    for build in (build for build, seen in investigation.tried if seen.reached):
        form = session.translate(reading, build.version)
        (folder / build.name).mkdir()
        (folder / build.name / (MODEL if reading.model else SOURCE)).write_bytes(input_of(reading, form))
        last = program.calls.commands(form.commands[-1]) if program else form.commands[-1:]
        commands = command_line([*form.commands[:-1], *last], file_check=reading.file_check)
        (folder / build.name / "commands.txt").write_text(commands + "\n")
        runs += _compiled(program, build, folder) if program else []
    (folder / "runs.json").write_text(json.dumps(runs, indent=1) + "\n")
    for name in ("README.md", "run.py"):
        (folder / name).write_bytes(resources.files("reproducers.export").joinpath(name).read_bytes())


def _compiled(program: ExecutionEvaluator, build: Build, folder: Path) -> list[dict[str, object]]:
    """Writes the module, and returns how to run each of its functions."""
    form = program.session.translate(program.reading, build.version)
    compiled = program.compile(build, form)
    if has_failed(compiled) or not build.runtime.requirement:
        return []
    (folder / build.name / MODULE).write_bytes(compiled.output)
    return [
        {
            "build": build.name,
            "runtime": build.runtime.requirement,
            "tool": call.tool,
            "args": safe_args(call),
        }
        for call in program.calls.commands(form.commands[-1])
    ]
