"""Shrinks a failing reproducer while its signature holds, and writes it as a lit test."""

import itertools
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TypeVar

import msgspec

from reproducers.builds.model import Build
from reproducers.execution.targets import RUNNERS
from reproducers.investigation import Investigation
from reproducers.model import Expectation, InputError, Kind, Observation, Outcome, Reproducer, Status
from reproducers.reduce import lit, tree
from reproducers.reduce.shrink import shrink
from reproducers.running.runner import CORES
from reproducers.running.tools import has_failed
from reproducers.running.trial import Trial

T = TypeVar("T")


def reduce(investigation: Investigation, seconds: float) -> str:
    """Works on the newest build that fails as reported, in that build's own generic form."""
    failing = investigation.evidence.tried(Outcome.FAIL)
    if not failing:
        raise InputError("There is nothing to reduce: no build fails as reported.")
    build, seen = investigation.builds[failing[-1]], investigation.evidence.seen(failing[-1])
    trial = _with_free_inputs(investigation.trial, build)
    judge = _Judge(trial, build, seen, investigation.seconds, time.monotonic() + seconds)

    whole = _structure(trial, build)
    blamed = {int(line) for line in re.findall(r"input\.mlir:(\d+):\d+: error", seen.log)[:1]}
    latest = investigation.builds[-1]
    smallest, reproducer = _smallest(whole, blamed, judge)
    was_fixed = investigation.ruling.status is Status.FIXED
    if was_fixed and not judge.passes(reproducer, latest):  # It slipped into another bug on the way.
        smallest, reproducer = _smallest(whole, blamed, replace(judge, must_pass=latest))
    ending = "." if time.monotonic() < judge.deadline else ", when the time ran out."
    summary = f"Reduced from {tree.size(whole)} ops to {tree.size(smallest)}{ending}"
    reduced = replace(trial, reproducer=reproducer)
    return lit.write(reduced, summary, build, latest, judge.seconds)


def _smallest(whole: tree.Op, blamed: set[int], judge: "_Judge") -> tuple[tree.Op, Reproducer]:
    smallest = shrink(whole, blamed, lambda trees: judge.first_failing(trees, judge.with_tree))
    reproducer = judge.with_tree(smallest)
    while fewer := judge.first_failing(_with_one_option_less(reproducer), lambda candidate: candidate):
        reproducer = fewer
    return smallest, reproducer


@dataclass
class _Judge:
    trial: Trial
    build: Build
    original: Observation
    seconds: float
    deadline: float
    must_pass: Build | None = None
    _pool: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(CORES))

    def with_tree(self, root: tree.Op) -> Reproducer:
        return replace(self.trial.reproducer, ir=tree.generic(root), bytecode=b"")

    def first_failing(self, candidates: Iterable[T], as_reproducer: Callable[[T], Reproducer]) -> T | None:
        """One on each core at a time. The first in order wins, so the result does not depend on timing."""
        remaining = iter(candidates)
        while time.monotonic() < self.deadline and (batch := list(itertools.islice(remaining, CORES))):
            for candidate, holds in zip(
                batch, self._pool.map(self._holds, map(as_reproducer, batch)), strict=True
            ):
                if holds:
                    return candidate
        return None

    def _holds(self, reproducer: Reproducer) -> bool:
        left = max(self.deadline - time.monotonic(), 1)
        seconds = self.seconds if self.trial.kind is Kind.HANG else min(self.seconds, left)
        seen = replace(self.trial, reproducer=reproducer).observe(self.build, seconds=seconds)
        ids = {each.signature and each.signature.id for each in (seen, self.original)}
        fails_alike = seen.outcome is Outcome.FAIL and len(ids) == 1
        return fails_alike and (self.must_pass is None or self.passes(reproducer, self.must_pass))

    def passes(self, reproducer: Reproducer, build: Build) -> bool:
        """In the readable form, which is what the rules translate and the test will hold."""
        trial = lit.readable(replace(self.trial, reproducer=reproducer), self.build)
        return trial.observe(build, seconds=self.seconds).outcome is Outcome.PASS


def _with_free_inputs(trial: Trial, build: Build) -> Trial:
    """A smaller function takes other arguments, so inputs are generated and a reference judges."""
    reproducer = trial.reproducer
    if trial.kind is Kind.WRONG_RESULT and not trial.executes:
        raise InputError(
            "A wrong output cannot be reduced: nothing says what a smaller program should print."
        )
    if not trial.executes or "check.expect_" in reproducer.ir:
        return trial
    given = ("input", "function_input", "function", "entry_function")
    commands = tuple(c.without(*given) if c.tool in RUNNERS else c for c in reproducer.commands)
    free = replace(trial, reproducer=replace(reproducer, commands=commands, expectation=Expectation()))
    if trial.kind is not Kind.HANG and free.observe(build).outcome is not Outcome.FAIL:
        raise InputError(
            "This cannot be reduced: it fails only with the reporter's inputs or expected values."
        )
    return free


def _structure(trial: Trial, build: Build) -> tree.Op:
    form = trial.lab.translate(trial.reproducer, build.version)
    printing = "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"
    generic = trial.tools(build).parse(
        form.commands[0], trial.reproducer.bytecode or form.ir.encode(), *printing
    )
    if has_failed(generic):
        raise InputError(f"This cannot be reduced by structure: {build.name} does not parse and verify it.")
    described = trial.lab.with_bindings("structure", generic.output)
    if has_failed(described):
        raise InputError(f"MLIR's bindings cannot read this IR: {described.stderr.strip()[-300:]}")
    return msgspec.json.decode(described.stdout, type=tree.Op)


def _with_one_option_less(reproducer: Reproducer) -> Iterable[Reproducer]:
    """Targets stay: without one, another build may compile nothing at all."""
    for at, command in enumerate(reproducer.commands):
        for arg in command.args:
            if not re.match(r"-+(iree-hal-.*target-(backends|device)|device=)", arg):
                shorter = replace(command, args=tuple(each for each in command.args if each != arg))
                commands = (*reproducer.commands[:at], shorter, *reproducer.commands[at + 1 :])
                yield replace(reproducer, commands=commands)
