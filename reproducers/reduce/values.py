"""The values that flow through a program, so that any part of it can be run on what it really receives."""

from collections.abc import Callable, Sequence

from reproducers.evaluate.execution import inputs
from reproducers.evaluate.execution.inputs import Input
from reproducers.evaluate.execution.oracle import Results
from reproducers.reduce import edits
from reproducers.reduce.tree import Op, Value
from rules.value_types import read_type


class Values:
    def __init__(self, root: Op, given: Sequence[Input], on_reference: Callable[[Op], Results]) -> None:
        """`given` are the inputs of the entry function of `root`."""
        self._root, self._on_reference = root, on_reference
        self._body = entry_function(root).blocks[0]
        self._known: dict[Value, Input] = dict(zip(self._body.arguments, given, strict=False))

    def of(self, arguments: Sequence[Value]) -> tuple[Input, ...] | None:
        """The reporter's inputs, or what the reference computes from them, or else generated ones."""
        made = {value for op in self._body.ops for value in op.results}
        if missing := [value for value in arguments if value in made and value not in self._known]:
            self._compute(missing)
        found = [self._known.get(value) or _generated(value) for value in arguments]
        return tuple(each for each in found if each) if all(found) else None

    def _compute(self, wanted: list[Value]) -> None:
        def is_needed(op: Op) -> bool:
            return edits.is_support(op) or not all(value in self._known for value in op.results)

        ops = self._body.ops[:-1]
        part = edits.keeping(self._root, ops, edits.producers(ops, wanted, is_needed))
        results = self._on_reference(edits.returning(part, entry_function(part), wanted))
        for value, result in zip(wanted, results, strict=True) if len(results) == len(wanted) else ():
            if result:
                self._known[value] = str(result.values[0]) if read_type(value.type).is_scalar else result


def entry_function(root: Op) -> Op:
    """The last function that nothing calls. `root` itself if there is none."""
    called = edits.referenced(root)
    functions = (op for op in reversed(edits.removable(root, 0)) if op.is_function and op.blocks)
    return next((op for op in functions if op.symbol not in called), root)


def _generated(value: Value) -> Input | None:
    made = inputs.generate([value.type])
    return inputs.read(made.flags[0].partition("=")[2], made.files) if made else None
