"""The order in which smaller programs are tried: the likeliest large gain first."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from reproducers.reduce.edits import is_support, keeping, removable, without
from reproducers.reduce.tree import Op

FirstFailing = Callable[[Iterable[Op]], Op | None]
NEIGHBOURHOODS = (0, 1, 2, 4, 8)  # Fusion makes a failure need the ops around the one that is named.


def shrink(root: Op, first_failing: FirstFailing, keeps_support: bool = False) -> Op:
    """Until no single op can go. `first_failing` also returns None once the time is up."""
    for is_coarse in dict.fromkeys((True, keeps_support)):
        before = None
        while root != before:
            before = root
            for depth in itertools.takewhile(lambda depth: removable(root, depth), itertools.count()):  # noqa: B023
                root = minimise(root, depth, first_failing, is_coarse)
            inner = (op for op in root.walk() if op is not root and not op.name.startswith("linalg."))
            wrappers = [op for op in inner if len(op.blocks) == 1 and not op.is_function]
            root = first_failing(without(root, (), [op.id]) for op in wrappers) or root
    return root


def around(root: Op, line: int) -> Iterator[Op]:
    """The op that a diagnostic points at, with ever more of its producers and users."""
    outer, ops = removable(root, 0), removable(root, 1)
    kept = [op for op in ops if any(inner.line == line for inner in op.walk())][:1]
    for radius in range(max(NEIGHBOURHOODS) + 1 if kept else 0):
        ids = {op.id for op in kept}
        if radius in NEIGHBOURHOODS:
            others = [op for op in outer if op.is_function and ids.isdisjoint(each.id for each in op.walk())]
            yield keeping(root, [*others, *ops], kept)
        needed = {value for op in kept for value in op.needs}
        made = {value for op in kept if radius == 0 or not is_support(op) for value in op.results}
        kept = [op for op in ops if op.id in ids or needed & set(op.results) or made & set(op.needs)]


def minimise(
    root: Op, depth: int, first_failing: FirstFailing, keeps_support: bool = True, is_failing: bool = True
) -> Op:
    """Delta debugging over the ops at one depth. Of two parts that fail alone, the earlier is kept.

    If the whole is not known to fail, parts are only tried alone until one does.
    """
    parts = 2
    while True:
        ops = removable(root, depth)
        units = [op for op in ops if not (keeps_support and is_support(op))]
        if len(units) <= keeps_support:
            return root
        parts = min(parts, len(units))
        bounds = list(itertools.pairwise(len(units) * at // parts for at in range(parts + 1)))
        alone = (keeping(root, ops, units[start:end]) for start, end in bounds if parts > 1)
        removed = (
            keeping(root, ops, units[:start] + units[end:])
            if keeps_support
            else without(root, {op.id for op in units[start:end]})
            for start, end in reversed(bounds)
        )
        if smaller := first_failing(each for each in alone if each != root):
            root, parts, is_failing = smaller, 2, True
        elif is_failing and (smaller := first_failing(removed)):
            root, parts = smaller, max(parts - 1, 2)
        elif parts == len(units):
            return root
        else:
            parts *= 2
