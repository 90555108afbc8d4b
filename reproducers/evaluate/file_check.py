"""Holds what a tool printed against the CHECK lines of its input, with LLVM's FileCheck."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

from reproducers.builds.runner import Extra
from reproducers.builds.support import LLVM_FOLDER
from reproducers.evaluate import failures
from reproducers.evaluate.compiler import INPUT
from reproducers.evaluate.session import Session
from reproducers.model import Command, Kind, Observation, Outcome, Reason, Run, Stage, Symptom
from reproducers.sandbox.job import Access, Job
from rules import signatures
from rules.engine.checks import directives
from rules.model import Release
from rules.tokens import NestingError
from rules.toolchains import TOOLCHAINS
from rules.translate import Translator

PRINTED = "printed"
_FAILED_LINE = re.compile(r"error: [\w-]+: .*\n.*?([A-Za-z][\w-]*:.*)")
_translator = cache(Translator)


def check_text(session: Session, check: Command, checks: bytes, printed: bytes) -> Run:
    extra = Extra("FileCheck", lambda: Access({LLVM_FOLDER: session.llvm_tools()}))
    argv = (f"{LLVM_FOLDER}/libexec/llvm/FileCheck", INPUT, *check.args, f"--input-file={PRINTED}")
    return session.runner.run(
        None, Job((*argv, "--dump-input=never"), {INPUT: checks, PRINTED: printed}), extra
    )


def run_check(session: Session, check: Command, ir: str, run: Run) -> Run:
    """A test may also look at the diagnostics, with `2>&1`."""
    printed = run.stdout.encode() + run.output
    texts = dict.fromkeys((printed, run.stderr.encode() + printed))
    runs = [check_text(session, check, ir.encode(), text) for text in texts]
    return runs[0] if runs[-1].code else runs[-1]


def is_its_error(log: str) -> bool:
    return bool(re.search(r"error: [A-Z][\w-]*: (?:expected|excluded|is not|is on|found)", log))


def of_failed_check(build: str, symptom: Symptom | None, check: Run, reached: Stage) -> Observation:
    """CHECK lines age with the printer, so only the line that failed for the reporter is their failure."""
    line = _FAILED_LINE.search(check.stderr)
    detail = f"FileCheck fails at `{line[1].strip()}`" if line else "FileCheck cannot read the checks"
    seen = failures.observed(build, Outcome.OTHER, detail, check, reached)
    seen = replace(seen, signature=signatures.classify(check.stderr, check.code))
    looked_for = symptom.adopted_log or symptom.log if symptom else ""
    if line and symptom and _is_in_log(line[1].strip(), looked_for):
        return replace(seen, outcome=Outcome.FAIL, is_strong=bool(symptom.log))
    is_open = not looked_for and not (symptom and symptom.kind in (Kind.CRASH, Kind.HANG))
    return seen if line and is_open else seen.skipped(Reason.NO_RIGHT_ANSWER, detail)


def _is_in_log(directive: str, log: str) -> bool:
    """Each build gets the CHECK lines in its own spelling, so they are also compared in the newest."""
    quoted = (line.strip() for line in log.splitlines() if directives(line))
    return directive in log or any(_newest(f"// {directive}")[3:] in _newest(line) for line in quoted)


def _newest(line: str) -> str:
    with suppress(NestingError):
        for toolchain in TOOLCHAINS.values():
            line = _translator().translate(line, (), Release(toolchain.name, toolchain.newest_rules)).ir
    return line
