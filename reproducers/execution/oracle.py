"""Holds a device's results against the right answer: the reporter's, else a reference backend's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reproducers.execution import tensors
from reproducers.execution.tensors import Tensor
from reproducers.model import Mismatch, Outcome

Results = Sequence[Tensor | None]


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    detail: str
    mismatch: Mismatch | None = None


@dataclass(frozen=True)
class Oracle:
    expected: Results
    wrong: Results  # What the reporter saw.
    reference: Callable[[], Results]  # Empty when there is none. It can share the bug.
    reference_name: str = "CPU"

    def compare(self, actual: Results, device: str) -> Comparison:
        stated = [_fitting(self.expected, at, result) for at, result in enumerate(actual)]
        source = "the expected values" if any(stated) else f"the {self.reference_name} backend"
        right = stated if any(stated) else self._trusted_reference(actual)
        for at, result in enumerate(actual):
            wanted, wrong = _fitting(right, at, result), _fitting(self.wrong, at, result)
            if result and wanted and _is_wrong(result, wanted, wrong):
                columns = {"expected": wanted} if any(stated) else {}
                if reference := _fitting(self.reference(), at, result):
                    columns[self.reference_name] = reference
                mismatch = tensors.side_by_side(at, columns | {device: result})
                counts = f"{mismatch.differing} of {mismatch.total} values of result {at}"
                return Comparison(Outcome.FAIL, f"{counts} differ from {source}", mismatch)
        if any(_fitting(right, at, result) for at, result in enumerate(actual)):
            return Comparison(Outcome.PASS, f"agrees with {source}")
        if self._is_reported(actual):
            return Comparison(Outcome.FAIL, "gives the reported wrong values")
        return Comparison(Outcome.SKIP, "nothing says what the right values are")

    def _trusted_reference(self, actual: Results) -> Results:
        reference = self.reference() if any(actual) else ()
        return () if self._is_reported(reference) else reference

    def _is_reported(self, results: Results) -> bool:
        pairs = [(result, _fitting(self.wrong, at, result)) for at, result in enumerate(results)]
        known = [tensors.agree(result, wrong) for result, wrong in pairs if result and wrong]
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
