"""Holds a run's results against the reported wrong values, and against a right answer that can be trusted."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from reproducers.builds.model import Build
from reproducers.evaluate.compiling import Baseline
from reproducers.evaluate.execution import tensors
from reproducers.evaluate.execution.tensors import Tensor
from reproducers.model import Expectation, Mismatch, Outcome
from rules.toolchains import BACKENDS, CPU, VMVX, VULKAN

Results = Sequence[Tensor | None]
REFERENCES = (CPU, VMVX, VULKAN)


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    detail: str
    mismatch: Mismatch | None = None
    is_strong: bool = False


@dataclass(frozen=True)
class Reference:
    """What one backend of one build gives."""

    backend: str
    build: Build
    results: Results

    @property
    def title(self) -> str:
        return BACKENDS[self.backend].title


@dataclass(frozen=True)
class Oracle:
    """A backend can share the bug, and a thread can be misread, so no single source is taken for right."""

    expectation: Expectation
    expected: Results
    wrong: Results  # What the reporter saw.
    backend: str  # The one under test.
    baseline: Baseline
    run_on: Callable[[str, Build], Results]  # Empty where that backend of that build cannot run it.
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)
    _agreed: list[Reference | None] = field(default_factory=list, init=False)

    def compare(self, actual: Results, device: str, is_check_met: bool | None = None) -> Comparison:
        """`is_check_met` tells how the reporter's own check ended, if they have one."""
        is_stated = any(_fitting(self.expected, at, result) for at, result in enumerate(actual))
        if self._meets(actual, self.expected) if is_check_met is None else is_check_met:
            return Comparison(Outcome.PASS, "gives the expected values")
        is_reported = self._is_reported(actual)
        if is_stated or is_check_met is False:
            if is_reported or self._is_expected_trusted(is_check_met):
                return self._failure(actual, device, self.expected, None, is_reported)
            return Comparison(Outcome.SKIP, "no build or backend gives the expected values")
        answer = self.answer()
        if answer and not is_reported and self._meets(actual, answer.results):
            return Comparison(Outcome.PASS, f"agrees with the {answer.title} backend")
        if answer:
            return self._failure(actual, device, answer.results, answer, is_reported)
        if is_reported and not (self.expectation.is_wrong_implied and self._is_confirmed(actual)):
            return Comparison(Outcome.FAIL, "gives the reported wrong values", is_strong=True)
        other = next(self._references(self.baseline.reporters, self._other_backends), None)
        if other and _same(actual, other.results):
            detail = f"agrees with the {other.title} backend, and the thread gives no other values as right"
            return Comparison(Outcome.SKIP, detail)
        return Comparison(Outcome.SKIP, "nothing says what the right values are")

    def answer(self) -> Reference | None:
        """Results that two backends agree on, or one that the reporter calls right, and that the
        reporter's build departs from."""
        with self._lock:
            if not self._agreed:
                self._agreed.append(self._find_answer())
        return self._agreed[0]

    def control(self, build: Build) -> Reference | None:
        """Another backend of the build that runs the same inputs to their end."""
        return next(self._references([build], self._other_backends), None)

    def _find_answer(self) -> Reference | None:
        if self.baseline.trusts_one_reference:
            return next(self._references(self.baseline.builds, self._other_backends), None)
        suspects = [each.results for each in self._own() if self._is_suspect(each)]
        if not suspects:
            return None
        seen: list[Reference] = []
        for reference in self._references(self.baseline.builds, (*self._other_backends, self.backend)):
            if self._is_reported(reference.results) or all(_same(own, reference.results) for own in suspects):
                continue
            is_called_right = reference.backend == self.expectation.right_backend != self.backend
            partners = (other for other in seen if other.backend != reference.backend)
            partner = next((other for other in partners if _same(other.results, reference.results)), None)
            if partner or (is_called_right and reference.build in self.baseline.reporters):
                return partner or reference
            seen.append(reference)
        return None

    def _own(self) -> Iterator[Reference]:
        return self._references(self.baseline.reporters, [self.backend])

    def _is_suspect(self, own: Reference) -> bool:
        """Where another backend of the same build agrees, only the reporter's word makes values wrong."""
        others = self._references([own.build], self._other_backends)
        first = None if self._is_reported(own.results) else next(others, None)
        return first is None or not _same(own.results, first.results)

    def _is_confirmed(self, actual: Results) -> bool:
        others = self._references(self.baseline.reporters, self._other_backends)
        return any(_same(actual, other.results) for other in others)

    def _is_expected_trusted(self, is_check_met: bool | None) -> bool:
        """A check that fails with other values than the thread shows may have been copied wrongly."""
        is_enforced = is_check_met is False or self.expectation.is_checked
        if is_enforced and (self.baseline.witness or not any(self.wrong)):
            return True
        references = self._references(self.baseline.builds, (*self._other_backends, self.backend))
        return any(self._meets(reference.results, self.expected) for reference in references)

    @property
    def _other_backends(self) -> list[str]:
        return [backend for backend in REFERENCES if backend != self.backend]

    def _references(self, builds: Sequence[Build], backends: Sequence[str]) -> Iterator[Reference]:
        """Each is run only when it is asked for."""
        runs = (
            Reference(backend, build, self.run_on(backend, build)) for build in builds for backend in backends
        )
        return (reference for reference in runs if reference.results)

    def _meets(self, actual: Results, right: Results) -> bool:
        known = [
            not _is_wrong(result, wanted, _fitting(self.wrong, at, result))
            for at, result in enumerate(actual)
            if result and (wanted := _fitting(right, at, result))
        ]
        return bool(known) and all(known)

    def _is_reported(self, results: Results) -> bool:
        return _same(results, self.wrong)

    def _failure(
        self, actual: Results, device: str, right: Results, source: Reference | None, is_strong: bool
    ) -> Comparison:
        for at, result in enumerate(actual):
            wanted = _fitting(right, at, result)
            if result and wanted and _is_wrong(result, wanted, _fitting(self.wrong, at, result)):
                mismatch = tensors.side_by_side(
                    at, {source.title if source else "expected": wanted, device: result}
                )
                against = f"the {source.title} backend" if source else "the expected values"
                detail = (
                    f"{mismatch.differing} of {mismatch.total} values of result {at} differ from {against}"
                )
                return Comparison(Outcome.FAIL, detail, mismatch, is_strong)
        return Comparison(Outcome.FAIL, "the reporter's own check fails", is_strong=is_strong)


def _same(results: Results, given: Results) -> bool:
    pairs = [(result, _fitting(given, at, result)) for at, result in enumerate(results)]
    known = [tensors.agree(result, other) for result, other in pairs if result and other]
    return bool(known) and all(known)


def _fitting(given: Results, at: int, result: Tensor | None) -> Tensor | None:
    """Bare numbers that do not fill the result are an excerpt of it, or were about something else."""
    tensor = given[at] if at < len(given) and result else None
    is_excerpt = (
        tensor and result and tensor.shape is None and tensor.values.size not in (1, result.values.size)
    )
    return None if is_excerpt else tensor


def _is_wrong(result: Tensor, wanted: Tensor, wrong: Tensor | None) -> bool:
    if not tensors.agree(result, wanted):
        return True
    return wrong is not None and tensors.agree(result, wrong) and tensors.is_nearer(result, wrong, wanted)
