"""Shrinks a failing reproducer while its signature holds, and writes it as a lit test."""

import itertools
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import msgspec

from reproducers.builds.model import Build
from reproducers.builds.runner import CORES
from reproducers.evaluate.compiler import has_failed
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.evaluate.evaluator import evaluator_for
from reproducers.evaluate.execution.program import ExecutionEvaluator
from reproducers.evaluate.session import input_of
from reproducers.model import Expectation, InputError, Kind, Observation, Outcome, Reading
from reproducers.reduce import lit, tree
from reproducers.reduce.shrink import shrink
from reproducers.search.candidate import Candidate
from reproducers.search.investigation import Investigation
from rules.model import option_name
from rules.toolchains import IREE, is_runner

T = TypeVar("T")


def reduce(investigation: Investigation, was_fixed: bool, seconds: float) -> str:
    """Works on the newest build that fails as reported, in that build's own generic form."""
    failing = [(build, seen) for build, seen in investigation.tried if seen.outcome is Outcome.FAIL]
    if not failing:
        raise InputError("There is nothing to reduce: no build fails as reported.")
    (build, seen), latest = failing[-1], investigation.tried[-1][0]
    original = investigation.candidate.evaluator
    # A smaller program has no reported values, so a reference backend judges it.
    baseline = replace(original.baseline, trusts_one_reference=True)
    evaluator = partial(evaluator_for, original.session, baseline=baseline)
    reading = _with_free_inputs(investigation.candidate, evaluator, build)
    judge = _Judge(evaluator, reading, build, seen, investigation.seconds, time.monotonic() + seconds)

    whole = _structure(evaluator(reading), build)
    blamed = {int(line) for line in re.findall(r"input\.mlir:(\d+):\d+: error", seen.log)[:1]}
    smallest, reduced = _smallest(whole, blamed, judge)
    if was_fixed and not judge.passes(reduced, latest):  # It slipped into another bug on the way.
        smallest, reduced = _smallest(whole, blamed, replace(judge, must_pass=latest))
    ending = "." if time.monotonic() < judge.deadline else ", when the time ran out."
    summary = f"Reduced from {tree.size(whole)} ops to {tree.size(smallest)}{ending}"
    return lit.write(evaluator(judge.readable(reduced)), summary, build, latest, judge.seconds)


def _smallest(whole: tree.Op, blamed: set[int], judge: "_Judge") -> tuple[tree.Op, Reading]:
    smallest = shrink(whole, blamed, lambda trees: judge.first_failing(trees, judge.with_tree))
    reading = judge.with_tree(smallest)
    while fewer := judge.first_failing(_with_one_option_less(reading), lambda candidate: candidate):
        reading = fewer
    return smallest, reading


@dataclass
class _Judge:
    evaluator: Callable[[Reading], CompileEvaluator]
    reading: Reading
    build: Build
    original: Observation
    seconds: float
    deadline: float
    must_pass: Build | None = None
    _pool: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(CORES))

    def with_tree(self, root: tree.Op) -> Reading:
        return replace(self.reading, ir=tree.generic(root), bytecode=b"")

    def first_failing(self, candidates: Iterable[T], as_reading: Callable[[T], Reading]) -> T | None:
        """One on each core at a time. The first in order wins, so the result does not depend on timing."""
        remaining = iter(candidates)
        while time.monotonic() < self.deadline and (batch := list(itertools.islice(remaining, CORES))):
            for candidate, holds in zip(
                batch, self._pool.map(self._holds, map(as_reading, batch)), strict=True
            ):
                if holds:
                    return candidate
        return None

    def _holds(self, reading: Reading) -> bool:
        left = max(self.deadline - time.monotonic(), 1)
        seconds = self.seconds if self.reading.kind is Kind.HANG else min(self.seconds, left)
        seen = self.evaluator(reading).evaluate(self.build, seconds=seconds)
        ids = {each.signature and each.signature.id for each in (seen, self.original)}
        fails_alike = seen.outcome is Outcome.FAIL and len(ids) == 1
        return fails_alike and (self.must_pass is None or self.passes(reading, self.must_pass))

    def passes(self, reading: Reading, build: Build) -> bool:
        """In the readable form, which is what the rules translate and the test will hold."""
        return (
            self.evaluator(self.readable(reading)).evaluate(build, seconds=self.seconds).outcome
            is Outcome.PASS
        )

    def readable(self, reading: Reading) -> Reading:
        """With its IR in the custom form, as the failing build prints it."""
        evaluator = self.evaluator(reading)
        form = evaluator.session.translate(reading, self.build.version)
        printed = evaluator.compiler(self.build).parse(form.commands[0], form.ir.encode()).output
        return replace(reading, ir=printed.decode(errors="replace") or form.ir)


def _with_free_inputs(
    candidate: Candidate, evaluator: Callable[[Reading], CompileEvaluator], build: Build
) -> Reading:
    """A smaller function takes other arguments, so inputs are generated and a reference judges."""
    reading, executes = candidate.given, isinstance(candidate.evaluator, ExecutionEvaluator)
    if reading.kind is Kind.WRONG_RESULT and not executes:
        raise InputError(
            "A wrong output cannot be reduced: nothing says what a smaller program should print."
        )
    if reading.model:
        imported = candidate.evaluator.compiler(build).run(reading.commands[0], reading.model).output
        reading = replace(reading, ir=imported.decode(), model=b"", commands=reading.commands[1:])
    reading = replace(reading, file_check=None)
    if not executes or "check.expect_" in reading.ir:
        return reading
    given = ("input", "function_input", "function", "entry_function", "expected_output")
    commands = tuple(each.without(*given) if is_runner(each) else each for each in reading.commands)
    free = replace(reading, commands=commands, expectation=Expectation())
    if reading.kind is not Kind.HANG and evaluator(free).evaluate(build).outcome is not Outcome.FAIL:
        raise InputError(
            "This cannot be reduced: it fails only with the reporter's inputs or expected values."
        )
    return free


def _structure(evaluator: CompileEvaluator, build: Build) -> tree.Op:
    form = evaluator.session.translate(evaluator.reading, build.version)
    printing = "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"
    generic = evaluator.compiler(build).parse(form.commands[0], input_of(evaluator.reading, form), *printing)
    if has_failed(generic):
        raise InputError(f"This cannot be reduced by structure: {build.name} does not parse and verify it.")
    described = evaluator.session.with_bindings("structure", generic.output)
    if has_failed(described):
        raise InputError(f"MLIR's bindings cannot read this IR: {described.stderr.strip()[-300:]}")
    return msgspec.json.decode(described.stdout, type=tree.Op)


def _with_one_option_less(reading: Reading) -> Iterable[Reading]:
    """Targets stay: without one, another build may compile nothing at all."""
    for at, command in enumerate(reading.commands):
        for arg in command.args:
            if option_name(arg) not in (*IREE.backend_options, "device"):
                shorter = replace(command, args=tuple(each for each in command.args if each != arg))
                commands = (*reading.commands[:at], shorter, *reading.commands[at + 1 :])
                yield replace(reading, commands=commands)
