"""Tries parts of a failing program, and tells whether each still fails in the same way."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

from reproducers.builds.model import Build
from reproducers.builds.runner import CORES
from reproducers.evaluate.compiler import Compiler, has_failed
from reproducers.evaluate.compiling import CompileEvaluator
from reproducers.evaluate.execution import inputs, targets, tensors
from reproducers.evaluate.execution.calls import CHECK_OPTION, Calls
from reproducers.evaluate.execution.inputs import Input
from reproducers.evaluate.execution.oracle import REFERENCES, Reference, Results
from reproducers.evaluate.execution.program import ExecutionEvaluator
from reproducers.model import Command, Expectation, InputError, Kind, Observation, Outcome, Reading
from reproducers.reduce import edits, tree
from reproducers.reduce.program import Program, read_program, without_locations
from reproducers.reduce.values import Values, entry_function
from reproducers.search.failure import Failure
from rules.toolchains import CPU, VULKAN


@dataclass(frozen=True)
class Case:
    """A smaller program, with all that it takes to run it."""

    ir: str  # In generic form, without the weights.
    commands: tuple[Command, ...]  # A runner's has no inputs.
    function: str = ""
    inputs: tuple[Input, ...] = ()


class Trial:
    def __init__(self, failure: Failure, deadline: float) -> None:
        """No part is tried after `deadline`, a time of the monotonic clock."""
        self.failure, self.deadline = failure, deadline
        self.build, self.session = failure.build, failure.evaluator.session
        self.executes = isinstance(failure.evaluator, ExecutionEvaluator)
        self.is_about_values = self.executes and failure.evaluator.reading.kind is Kind.WRONG_RESULT
        self.must_pass: Callable[[Case], bool] = lambda case: True
        self._pool = ThreadPoolExecutor(4 * CORES)  # The runner holds the tools to one for each core.

    @property
    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    @cached_property
    def compiler(self) -> Compiler:
        return self.failure.evaluator.compiler(self.build)

    @cached_property
    def whole(self) -> Reading:
        """The failing reading with its program as text, in the spelling of the failing build."""
        reading = self.failure.evaluator.reading
        form = self.session.translate(reading, self.build.version)
        ir, commands = form.ir, form.commands
        if reading.model:
            ir = self.compiler.run(commands[0], reading.model).output.decode(errors="replace")
        elif reading.bytecode:
            ir = self.compiler.parse(commands[0], reading.bytecode).output.decode(errors="replace")
        kept = reading.commands[bool(reading.model) :]
        return replace(
            reading, ir=without_locations(ir), model=b"", bytecode=b"", commands=kept, file_check=None
        )

    @cached_property
    def program(self) -> Program:
        """Raises InputError if the failing build cannot read it."""
        return read_program(self.compiler, self.whole.commands[0], self.whole.ir)

    @cached_property
    def root(self) -> tree.Op:
        """Where cutting starts. Of a program that is run, that is only the function which fails."""
        evaluator, root = self.failure.evaluator, self.program.root
        if not isinstance(evaluator, ExecutionEvaluator):
            return root
        root, names = edits.inlined(root), evaluator.calls.functions
        if len(names) > 1:  # Each checks itself, and takes no inputs.
            cases = {name: Case(tree.generic(root), self.commands, name) for name in names}
            names = (self.first(names, lambda name: self.holds(cases[name])) or names[0],)
        functions = [op for op in edits.removable(root, 0) if op.is_function and op.blocks]
        entry = next((op for op in functions if op.symbol in names), entry_function(root))
        called = edits.referenced(entry)
        if any(op.symbol in called for op in functions):
            called = edits.referenced(root)
        others = {op.id for op in functions if op is not entry and op.symbol not in called}
        kept = tuple(op for op in root.blocks[0].ops if op.id not in others)
        return replace(root, regions=((replace(root.blocks[0], ops=kept),),))

    @cached_property
    def reference(self) -> Reference | None:
        """A backend of some build that runs the whole program rightly. Its results are the right ones."""
        evaluator = self.failure.evaluator
        if not isinstance(evaluator, ExecutionEvaluator):
            return None
        own, good = evaluator.backend, self.failure.passing[:1]
        others = [(backend, self.build) for backend in REFERENCES if backend != own]
        order = [
            *others[: own != CPU],
            *((own, build) for build in good),
            *others,
            *((backend, build) for build in evaluator.baseline.builds for backend in (CPU, own)),
        ]
        for backend, build in dict.fromkeys(each for each in order if each != (own, self.build)):
            results = evaluator.oracle.run_on(backend, build)
            if results and (not self.is_about_values or evaluator.judge(results).outcome is Outcome.PASS):
                return Reference(backend, build, results)
        return None

    def case(self, root: tree.Op) -> Case | None:
        """None if it cannot be given inputs."""
        if not self.executes:
            return Case(tree.generic(root), self.commands)
        function = entry_function(root)
        given = self._values.of(function.blocks[0].arguments) if function is not root else None
        return None if given is None else Case(tree.generic(root), self.commands, function.symbol, given)

    def first_failing(self, roots: Iterable[tree.Op]) -> tree.Op | None:
        return self.first(roots, lambda root: bool((case := self.case(root)) and self.holds(case)))

    def first[T](self, candidates: Iterable[T], is_wanted: Callable[[T], bool]) -> T | None:
        """The first in order wins, so the result does not depend on timing."""
        tested = self.each(candidates, lambda candidate: (candidate, is_wanted(candidate)))
        return next((candidate for candidate, is_found in tested if is_found), None)

    def each[T, R](self, items: Iterable[T], work: Callable[[T], R]) -> Iterator[R]:
        """The results in order, with one item on each core. It ends early once the time is up."""
        started: deque[Future[R]] = deque()
        for item in itertools.takewhile(lambda _: self.has_time, items):
            started.append(self._pool.submit(work, item))
            if len(started) == CORES:
                yield started.popleft().result()
        yield from (future.result() for future in started)

    def holds(self, case: Case) -> bool:
        if self.is_about_values:
            return any(self.wrong_results(case)) and self.must_pass(case)
        if not self.is_alike(self.observe(case)):
            return False
        return (self.reference is None or bool(self.right_results(case))) and self.must_pass(case)

    def is_alike(self, seen: Observation) -> bool:
        original = self.failure.seen
        ids = {each.signature and each.signature.id for each in (seen, original)}
        is_shown = seen.is_strong or not original.is_strong or self.whole.kind is not Kind.WRONG_RESULT
        return seen.outcome is Outcome.FAIL and len(ids) == 1 and is_shown

    def observe(self, case: Case, build: Build | None = None) -> Observation:
        """Another build than the failing one gets the readable form, which is what the rules translate."""
        reading = self.readable(case) if build else self.reading(case)
        seconds = self.failure.seconds
        if reading.kind is not Kind.HANG:
            seconds = min(seconds, max(self.deadline - time.monotonic(), seconds / 4))
        return self.evaluator(case, reading).evaluate(build or self.build, seconds=seconds)

    def results(self, case: Case, backend: str = "", build: Build | None = None) -> Results:
        """By default, those of the backend under test on the failing build. Empty if it does not run."""
        evaluator = self._executing(case)
        return evaluator.results_on(backend or evaluator.backend, build or self.build)

    def right_results(self, case: Case) -> Results:
        return self.results(case, self.reference.backend, self.reference.build) if self.reference else ()

    def wrong_results(self, case: Case, actual: Results | None = None) -> list[bool]:
        """For each result, whether it leaves the reference by more than rounding. Empty if unknown."""
        if self.reference is None:
            return []
        evaluator = self._executing(case)
        actual = evaluator.results_on(evaluator.backend, self.build) if actual is None else actual
        return evaluator.wrong_results(actual, self.reference.backend, self.reference.build)

    def reading(self, case: Case) -> Reading:
        flags, files = inputs.passed(case.inputs)
        files = {**self.whole.files, **files}
        commands = (*case.commands[:-1], case.commands[-1].plus(*flags))
        written = " ".join(arg for command in commands for arg in command.args)
        return replace(
            self.whole,
            ir=self.program.with_weights(case.ir),
            commands=commands,
            files={name: content for name, content in files.items() if name in written},
            expectation=Expectation() if self.executes else self.whole.expectation,
        )

    def readable(self, case: Case) -> Reading:
        """With its IR in the custom form, as the failing build prints it."""
        reading = self.reading(case)
        printed = self.compiler.parse(reading.commands[0], reading.ir.encode())
        return (
            reading if has_failed(printed) else replace(reading, ir=printed.output.decode(errors="replace"))
        )

    def evaluator(self, case: Case, reading: Reading) -> CompileEvaluator:
        evaluator = replace(self.failure.evaluator, reading=reading)
        if isinstance(evaluator, ExecutionEvaluator):
            return replace(evaluator, calls=Calls((case.function,)))
        return evaluator

    @cached_property
    def commands(self) -> tuple[Command, ...]:
        """Those of every case."""
        *first, last = self.whole.commands
        evaluator = self.failure.evaluator
        if not isinstance(evaluator, ExecutionEvaluator):
            return self.whole.commands
        if (
            self.is_about_values
            and evaluator.backend == VULKAN
            and not evaluator.oracle.run_on(VULKAN, self.build)
        ):
            last = last.plus(targets.BOUNDS_CHECKS)  # Without them it crashes before it gives any values.
        checks = (f"expected_{element}_threshold" for element in tensors.TOLERANCES)
        return (*first, self.session.for_newest(last).without("input", CHECK_OPTION, *checks))

    def _executing(self, case: Case) -> ExecutionEvaluator:
        is_uncut = case.ir == self._uncut  # The compiles of the whole are stored under its own spelling.
        reading = replace(self.reading(case), ir=self.whole.ir) if is_uncut else self.readable(case)
        evaluator = self.evaluator(case, reading)
        assert isinstance(evaluator, ExecutionEvaluator)
        return evaluator

    @cached_property
    def _uncut(self) -> str:
        return tree.generic(self.program.root)

    @cached_property
    def _values(self) -> Values:
        if self.is_about_values and self.reference is None:
            raise InputError("No backend or build gives the right values, so no part of it can be judged.")
        given = self.session.for_newest(self.whole.commands[-1]).values("input")
        return Values(self.root, [inputs.read(text, self.whole.files) for text in given], self._on_reference)

    def _on_reference(self, root: tree.Op) -> Results:
        case = self.case(root) if self.reference else None
        return self.right_results(case) if case else ()
