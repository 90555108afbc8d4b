"""Corrects a reading by what its first runs show: a mistyped option, or an error that is not quoted."""

from collections.abc import Iterable
from dataclasses import replace

from reproducers.evaluate import file_check, options
from reproducers.model import (
    COSTS,
    Assumed,
    Kind,
    Observation,
    Outcome,
    Reading,
    Stage,
    Symptom,
)
from reproducers.search.candidate import Candidate
from rules import signatures
from rules.toolchains import is_runner

_VAGUE = (None, Kind.DIAGNOSTIC, Kind.RUNTIME_ERROR)  # What "it fails" is read as.
_BEFORE_BACKENDS = "input-legalization"  # A failure that no guess of a backend can cause.


def without_typos(candidate: Candidate) -> Candidate:
    """An option that neither build has, one letter from one that they suggest, was mistyped."""
    slip, reading = options.mistyped(candidate.runs.observe(candidate.start)), candidate.given
    if not slip or slip != options.mistyped(candidate.latest):
        return candidate
    commands = options.renamed(reading.commands, *slip)
    if commands == reading.commands:
        return candidate
    text = f"--{slip[0]} was read as --{slip[1]}."
    return without_typos(
        candidate.reread(replace(reading, commands=commands).assuming(Assumed.INFERRED_COMMAND, text))
    )


def with_adopted_error(candidate: Candidate) -> Candidate:
    """Where the thread quotes no whole error, the one on the reporter's build is searched for."""
    reading = candidate.given
    if reading.symptom and signatures.classify(reading.symptom.log):
        return candidate
    for index in _builds_to_ask(candidate):
        seen = candidate.runs.observe(index)
        is_stale_check = index != candidate.start and file_check.is_its_error(seen.log)
        if seen.outcome is Outcome.OTHER and not is_stale_check and (adopted := _adopting(candidate, seen)):
            return candidate.reread(adopted)
        compiles = seen.outcome is Outcome.PASS and reading.stage is not Stage.RUN
        if (
            compiles and reading.kind in _VAGUE and is_runner(reading.commands[-1])
        ):  # So it is the run that fails.
            symptom = replace(
                reading.symptom or Symptom(Kind.RUNTIME_ERROR, Stage.RUN),
                kind=Kind.RUNTIME_ERROR,
                stage=Stage.RUN,
            )
            running = with_adopted_error(candidate.reread(replace(reading, symptom=symptom)))
            if reading.symptom or running.given.symptom != symptom:
                return running
            reading = replace(reading, commands=reading.commands[:-1])
    return candidate


def _builds_to_ask(candidate: Candidate) -> Iterable[int]:
    """A file that reports nothing is asked for its newest failure."""
    plan = candidate.plan
    if candidate.given.symptom is None:
        return dict.fromkeys([*range(plan.latest, 0, -plan.stride), 0])
    return candidate.reporters if candidate.is_dated else [candidate.start]


def _adopting(candidate: Candidate, seen: Observation) -> Reading | None:
    reading = candidate.given
    told = reading.symptom or Symptom(Kind.DIAGNOSTIC, Stage.COMPILE)
    if file_check.is_its_error(seen.log):
        found = Symptom(Kind.WRONG_RESULT, Stage.COMPILE, adopted_log=seen.log)
        return replace(reading, symptom=found) if reading.kind in (*_VAGUE, Kind.WRONG_RESULT) else None
    if seen.reached is Stage.RUN:  # It ran to its end, so the reporter's own check is what fails.
        return (
            replace(reading, symptom=replace(told, kind=Kind.WRONG_RESULT))
            if reading.kind in _VAGUE
            else None
        )
    if seen.signature is None:
        return None
    stage = Stage.RUN if seen.reached is Stage.COMPILE else Stage.COMPILE
    found = replace(told, kind=seen.signature.kind, stage=stage, log="", adopted_log=seen.log)
    if signatures.is_quoted_in(reading.words, seen.log):
        return replace(reading, symptom=replace(found, log=told.log or seen.signature.message))
    title = reading.words.partition("\n")[0]
    is_told = seen.signature.category == _BEFORE_BACKENDS or all(
        "legaliz" in text.lower() for text in (title, seen.signature.title)
    )
    is_in_title = is_told and any(op in title for op in seen.signature.ops)
    if is_in_title and reading.kind is Kind.DIAGNOSTIC:
        text = f"No error is quoted, so {seen.build}'s error about the op in the title was searched for."
        named = replace(found, log=seen.signature.message)
        return replace(reading, symptom=named).assuming(Assumed.ADOPTED_ERROR, text)
    # An error from a program or a command that we made up is more likely ours than the reporter's.
    is_ours = any(
        COSTS[each.code].ask for each in reading.assumptions if each.code is not Assumed.GUESSED_FUNCTION
    )
    is_ours = (is_ours and found.kind is not Kind.CRASH) or any(rewrite.lossy for rewrite in seen.rewrites)
    is_as_told = reading.kind in _VAGUE and (stage is Stage.RUN) == (told.stage is Stage.RUN)
    if is_ours or not is_as_told:
        return None
    text = f"No error is quoted, so the one that {seen.build} gives was searched for."
    return replace(reading, symptom=found).assuming(Assumed.ADOPTED_ERROR, text)
