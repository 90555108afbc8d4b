"""The order in which smaller programs are tried: the likeliest large gain first."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator

from reproducers.reduce.edits import removable, without
from reproducers.reduce.tree import Op

FirstFailing = Callable[[Iterable[Op]], Op | None]
NEIGHBOURHOODS = (0, 1, 2, 4)  # Fusion makes a failure need the ops around the one that is named.


def shrink(root: Op, blamed_lines: Collection[int], first_failing: FirstFailing) -> Op:
    """Until no single op can go. `first_failing` also returns None once the time is up."""
    root = first_failing(_around(root, blamed_lines)) or root
    before = None
    while root != before:
        before = root
        for depth in itertools.takewhile(lambda depth: removable(root, depth), itertools.count()):  # noqa: B023
            root = _minimise(root, depth, first_failing)
        wrappers = [op for op in root.walk() if len(op.blocks) == 1 and not op.is_function and op is not root]
        root = first_failing(without(root, (), [op.id]) for op in wrappers) or root
    return root


def _around(root: Op, lines: Collection[int]) -> Iterator[Op]:
    """The ops that a diagnostic points at, with ever more of their producers and users."""
    outer, ops = removable(root, 0), removable(root, 1)
    kept = [op for op in ops if any(inner.line in lines for inner in op.walk())][:1]
    for radius in range(max(NEIGHBOURHOODS) + 1 if kept else 0):
        if radius in NEIGHBOURHOODS:
            ids = {op.id for op in kept}
            others = [
                op.id for op in outer if op.is_function and ids.isdisjoint(each.id for each in op.walk())
            ]
            yield without(root, {*others, *_all_but(ops, kept)})
        needed = {value for op in kept for inner in op.walk() for value in inner.operands}
        made = {value for op in kept for value in op.results}
        kept = [op for op in ops if op in kept or needed & set(op.results) or made & set(op.operands)]


def _minimise(root: Op, depth: int, first_failing: FirstFailing) -> Op:
    """Delta debugging over the ops at one depth."""
    parts = 2
    while ops := removable(root, depth):
        parts = min(parts, len(ops))
        chunks = [ops[len(ops) * at // parts : len(ops) * (at + 1) // parts] for at in range(parts)]
        alone = (_all_but(ops, chunk) for chunk in chunks)
        removed = ({op.id for op in chunk} for chunk in reversed(chunks))
        if smaller := first_failing(without(root, gone) for gone in alone if gone):
            root, parts = smaller, 2
        elif smaller := first_failing(without(root, gone) for gone in removed):
            root, parts = smaller, max(parts - 1, 2)
        elif parts == len(ops):
            break
        else:
            parts *= 2
    return root


def _all_but(ops: list[Op], kept: list[Op]) -> set[int]:
    """Constants stay with their users: as arguments they would change what the compiler sees."""
    needed = {value for op in kept for inner in op.walk() for value in inner.operands}
    leaves = [op for op in ops if not op.operands and not op.regions and needed & set(op.results)]
    return {op.id for op in ops} - {op.id for op in (*kept, *leaves)}
