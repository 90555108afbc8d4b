"""Writes a folder with which someone who has the hardware can run a reproducer without the bot."""

import json
from importlib import resources
from pathlib import Path

from reproducers.builds.model import Build
from reproducers.execution import targets
from reproducers.investigation import Investigation
from reproducers.model import InputError
from reproducers.running.tools import has_failed
from reproducers.running.trial import Trial
from reproducers.shell import command_line, safe_args


def export(investigation: Investigation, folder: Path) -> None:
    """One subfolder for each build that was tried and that parsed the IR."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    trial, evidence = investigation.trial, investigation.evidence
    is_program = targets.makes_module(targets.compiler_commands(trial.reproducer.commands)[-1])
    reproducer = trial.program.reproducer if is_program else trial.reproducer
    for name, content in reproducer.files.items():
        (folder / Path(name).name).write_bytes(content)
    if is_program and (expected := trial.program.expected_flags()):
        (folder / "expected.flags").write_text("\n".join(expected) + "\n")
    runs = []
    for index in evidence.tried():
        build = investigation.builds[index]
        if evidence.seen(index).reached:
            form = trial.lab.translate(reproducer, build.version)
            (folder / build.name).mkdir()
            (folder / build.name / "repro.mlir").write_bytes(reproducer.bytecode or form.ir.encode())
            (folder / build.name / "commands.txt").write_text(command_line(form.commands) + "\n")
            runs += _compiled(trial, build, folder) if is_program else []
    (folder / "runs.json").write_text(json.dumps(runs, indent=1) + "\n")
    for name in ("README.md", "run.py"):
        (folder / name).write_bytes(resources.files(__name__).joinpath(name).read_bytes())


def _compiled(trial: Trial, build: Build, folder: Path) -> list[dict[str, object]]:
    """Writes the module, and returns how to run each of its functions."""
    program = trial.program
    form = trial.lab.translate(program.reproducer, build.version)
    compiled = program.compile(build, form)
    if has_failed(compiled) or not build.runtime.requirement:
        return []
    (folder / build.name / "repro.vmfb").write_bytes(compiled.output)
    return [
        {
            "build": build.name,
            "runtime": build.runtime.requirement,
            "tool": call.tool,
            "args": safe_args(call),
        }
        for call in program.named(form.commands[-1])
    ]
