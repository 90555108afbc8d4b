"""Picks the reproducer to search with. With several candidates, running them decides."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from reproducers.builds.model import Build
from reproducers.execution.targets import RUNNERS
from reproducers.model import Command, Kind, Observation, Outcome, Reproducer, Stage, Symptom
from reproducers.running.trial import Trial
from rules import signatures

_SUGGESTION = re.compile(r"Unknown command line argument '-+([\w-]+).*Did you mean '-+([\w-]+)", re.DOTALL)
Look = Callable[[Trial, Build], Observation]


def choose(
    trials: Sequence[Trial], latest: Build, look: Look, fails_somewhere: Callable[[Trial], bool]
) -> Trial:
    """The first that fails as reported, else the first that the latest build at least accepts."""
    if len(trials) == 1:
        return trials[0]
    accepted = (trial for trial in trials if look(trial, latest).outcome is not Outcome.SKIP)
    return next(filter(fails_somewhere, trials), None) or next(accepted, trials[0])


def without_typos(trial: Trial, start: Build, latest: Build, look: Look) -> Trial:
    """An option that neither build has, one letter from one that they suggest, was mistyped."""
    slip = _slip(look(trial, start))
    if not slip or slip != _slip(look(trial, latest)):
        return trial
    typed, meant = slip
    pattern = re.compile(rf"^(-+){re.escape(typed)}(?![\w-])")
    commands = tuple(
        Command(command.tool, tuple(pattern.sub(rf"\g<1>{meant}", arg) for arg in command.args))
        for command in trial.reproducer.commands
    )
    if commands == trial.reproducer.commands:
        return trial
    corrected = _noted(
        trial, replace(trial.reproducer, commands=commands), f"--{typed} was read as --{meant}."
    )
    return without_typos(corrected, start, latest, look)


def with_unquoted_failure(trial: Trial, build: Build, look: Look) -> Trial:
    """Where the thread says that it fails but not how, the failure on `build` stands in."""
    symptom = trial.reproducer.symptom
    if symptom and (
        symptom.kind not in (Kind.DIAGNOSTIC, Kind.RUNTIME_ERROR) or signatures.classify(symptom.log)
    ):
        return trial
    seen = look(trial, build)
    is_also_run = trial.stage is not Stage.RUN and trial.reproducer.commands[-1].tool in RUNNERS
    if symptom and is_also_run and seen.outcome is Outcome.PASS:  # It compiles, so the run is what fails.
        at_run = replace(symptom, kind=Kind.RUNTIME_ERROR, stage=Stage.RUN)
        return with_unquoted_failure(
            replace(trial, reproducer=replace(trial.reproducer, symptom=at_run)), build, look
        )
    if seen.outcome is not Outcome.OTHER or seen.signature is None:
        return trial
    stage = Stage.RUN if seen.reached is Stage.COMPILE else Stage.COMPILE
    if (stage is Stage.RUN) != (trial.stage is Stage.RUN):
        return trial
    found = Symptom(seen.signature.kind, stage, seen.log, symptom.hardware if symptom else "")
    note = f"No error is quoted, so the one that {build.name} gives was searched for."
    return _noted(trial, replace(trial.reproducer, symptom=found), note)


def _slip(seen: Observation) -> tuple[str, str] | None:
    suggestion = _SUGGESTION.search(seen.log) if seen.outcome is Outcome.SKIP else None
    if not suggestion:
        return None
    changes = [line for line in difflib.ndiff(suggestion[1], suggestion[2]) if line[0] in "+-"]
    return (
        (suggestion[1], suggestion[2])
        if len(changes) <= 1 + (len(suggestion[1]) == len(suggestion[2]))
        else None
    )


def _noted(trial: Trial, reproducer: Reproducer, note: str) -> Trial:
    return replace(trial, reproducer=replace(reproducer, notes=(*reproducer.notes, note)))
