"""Finds the stretch of builds that fail as reported."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from reproducers.model import Outcome, Stretch
from reproducers.search.timeline import Timeline

NEARBY = 4  # A bug may live in one release only, so this near the report every build is tried.
UNDECIDED_IN_A_RANGE = 16  # Artifacts expire by the hundred: past this, a range is left as it is.

TRIES_TO_FAIL = 6  # For a pass that a claim rests on. A bug in half the runs hides once in 64.
RUNS_OF_FAILING_EDGES = 6  # Shared between them. Such a bug then passes for steady about once in 100.
RUNS_FOR_RATE = 24
DOUBT = 0.002  # The chance that a bad build gets through all its runs.
MOST_PASSES = 40  # Enough for a bug that shows in about one run of five.


@dataclass(frozen=True)
class SearchResult:
    reported: Stretch[int] | None  # The stretch at or nearest the start.
    is_flaky: bool = False
    is_supported: bool = True  # False when the bug is too rare for passes to mean anything.


def search(
    timeline: Timeline, start: int, stride: int, may_flake: bool, guide: Timeline | None = None
) -> SearchResult:
    """Starts at the reporter's build, finds a failing one near it, and walks outward both ways.

    - No build fails: `reported` is None.
    - Else `reported` is that build's stretch. Each of its edges is a pass and a failure with only
      skips and unrelated failures between them; an edge is None where no build passes beyond it.
    - When the latest build fails in another stretch, that one's older edge is found too.
    - When repeats disagree, passes are repeated until they count, or `is_supported` is False.

    Steps grow to `stride` builds, so only a shorter run of passes inside a stretch can be missed.
    Which builds are asked depends on their outcomes alone, never on timing.

    `guide` is a cheap stand-in, such as the failing part of a model. It is walked first, and the real walks
    start at its edges if the real thing fails there too. Nothing that it shows gets into `timeline`.
    """
    anchor = next(failing_builds(timeline, start, stride, may_flake), None)
    if anchor is None:
        return SearchResult(None)
    if guide and guide.outcome(anchor) is Outcome.FAIL:
        _explore(guide, anchor, stride)
    _explore(timeline, anchor, stride, may_flake, guide.stretches() if guide else ())
    is_flaky = may_flake and _repeats_disagree(timeline)
    is_supported = not is_flaky or _settle(timeline, anchor, stride)
    return SearchResult(
        next(s for s in timeline.stretches() if s.first <= anchor <= s.last), is_flaky, is_supported
    )


def failing_builds(timeline: Timeline, start: int, stride: int, may_flake: bool) -> Iterator[int]:
    """Failing builds, nearest the start first, each run only when the one before is not enough.

    At equal distance the newer goes first: the reporter's build is often newer than the release.
    """
    ends = (0, timeline.size - 1)
    order = sorted(range(timeline.size), key=lambda index: (abs(index - start), index < start))
    order = [i for i in order if abs(i - start) <= NEARBY or (i - start) % stride == 0 or i in ends]
    for position, index in enumerate(order):
        if position:
            timeline.hint(order[position + 1 :])
        if (
            timeline.outcome(index, TRIES_TO_FAIL if may_flake and index in (start, ends[1]) else 1)
            is Outcome.FAIL
        ):
            yield index


def bisect(timeline: Timeline, failing: int, passing: int) -> tuple[int, int]:
    """Moves the two as close together as the builds between them allow."""
    undecided: set[int] = set()
    while len(undecided) < UNDECIDED_IN_A_RANGE:
        between = [i for i in range(min(failing, passing) + 1, max(failing, passing)) if i not in undecided]
        if not between:
            break
        middle = between[len(between) // 2]
        halves = between[: len(between) // 2], between[len(between) // 2 + 1 :]
        timeline.hint([half[len(half) // 2] for half in halves if half])
        outcome = timeline.outcome(middle)
        if outcome is Outcome.FAIL:
            failing = middle
        elif outcome is Outcome.PASS:
            passing = middle
        else:
            undecided.add(middle)
    return failing, passing


def together(*tasks: Callable[[], object]) -> None:
    with ThreadPoolExecutor(max(len(tasks), 1)) as pool:
        for future in [pool.submit(task) for task in tasks]:
            future.result()


def _explore(
    timeline: Timeline,
    anchor: int,
    stride: int,
    may_flake: bool = False,
    likely: Sequence[Stretch[int]] = (),
) -> None:
    """Repeats that are sure to be needed do not wait until the walks have ended: those of the latest build,
    and those of a likely edge that proves true."""
    latest = timeline.size - 1

    def walk(failing: int, direction: int) -> None:
        for stretch in (each for each in likely if each.first <= failing <= each.last):
            end, edge = (
                (stretch.last, stretch.fixed) if direction > 0 else (stretch.first, stretch.introduced)
            )
            together(*(partial(timeline.outcome, index) for index in edge or [end]))
            failing = end if timeline.outcome(end) is Outcome.FAIL else failing
            if may_flake and edge and _is_final_edge(timeline, edge):
                _repeat(timeline, edge, _failing_edges(likely, latest))
        _walk(timeline, stride, failing, direction)

    together(
        partial(walk, anchor, +1),
        partial(walk, anchor, -1),
        partial(timeline.outcome, latest, TRIES_TO_FAIL if may_flake else 1),
    )
    if timeline.outcome(latest) is Outcome.FAIL and timeline.stretches()[-1].first > anchor:
        walk(latest, -1)
    for stretch in timeline.stretches():  # Repeats can turn up further stretches.
        if stretch.introduced:
            bisect(timeline, *reversed(stretch.introduced))
        if stretch.fixed:
            bisect(timeline, *stretch.fixed)


def _walk(timeline: Timeline, stride: int, failing: int, direction: int) -> None:
    """Bisecting the whole side could land in another stretch, so it is crossed in steps."""
    end = timeline.size - 1 if direction > 0 else 0
    anchor, position, step = failing, failing, 1

    def ahead(at: int, step: int) -> Iterator[tuple[int, int]]:
        """The builds that are visited if all fail, each with the step after it."""
        while at != end:
            at += direction * min(step, abs(end - at))
            step = min(abs(at - anchor), stride)
            yield at, step

    while position != end:
        (target, step), *later = ahead(position, step)
        timeline.hint([at for at, _ in later])
        outcome = timeline.outcome(target)
        if outcome is Outcome.PASS:
            bisect(timeline, failing, target)
            return
        if outcome is Outcome.FAIL:
            failing = position = target
        else:  # It tells nothing of the builds that were stepped over, so go back for them.
            position, step = (target if abs(target - position) == 1 else position), 1


def _is_final_edge(timeline: Timeline, edge: tuple[int, int]) -> bool:
    return edge[1] - edge[0] == 1 and set(map(timeline.outcome, edge)) == {Outcome.PASS, Outcome.FAIL}


def _failing_edges(stretches: Sequence[Stretch[int]], latest: int) -> int:
    """How many failing builds the claims rest on."""
    firsts = {each.first for each in stretches if each.introduced}
    return len(firsts | {each.last for each in stretches if each.fixed or each.last == latest})


def _repeat(timeline: Timeline, indexes: Collection[int], failing_edges: int) -> None:
    runs, failing = max(RUNS_OF_FAILING_EDGES // max(failing_edges, 1), 3), timeline.tried(Outcome.FAIL)
    together(
        *(
            partial(timeline.repeat, index, runs)
            if index in failing
            else partial(timeline.outcome, index, TRIES_TO_FAIL)
            for index in indexes
        )
    )


def _repeats_disagree(timeline: Timeline) -> bool:
    latest, stretches = timeline.size - 1, timeline.stretches()
    edges = {
        latest,
        *(index for each in stretches for index in (*(each.introduced or ()), *(each.fixed or ()))),
    }
    _repeat(timeline, edges, _failing_edges(stretches, latest))
    return any(seen.failures < seen.runs for seen in map(timeline.seen, timeline.tried(Outcome.FAIL)))


def _settle(timeline: Timeline, anchor: int, stride: int) -> bool:
    """Searches again with as many repeats as the rate calls for, until no pass turns out a failure."""
    timeline.repeat(anchor, RUNS_FOR_RATE)
    failing = [timeline.seen(index) for index in timeline.tried(Outcome.FAIL)]
    # Each one's first failure is why it is in the list, so it says nothing of the rate.
    failures, runs = sum(seen.failures - 1 for seen in failing), sum(seen.runs - 1 for seen in failing)
    rate = failures / runs
    cautious = min(rate - math.sqrt(rate * (1 - rate) / runs), 0.5)
    if cautious <= 0 or (needed := math.ceil(math.log(DOUBT) / math.log(1 - cautious))) > MOST_PASSES:
        return False
    timeline.passes_needed = needed
    stretches = None
    while stretches != timeline.stretches():
        stretches = timeline.stretches()
        for index in timeline.tried(Outcome.PASS):
            timeline.outcome(index)
        _explore(timeline, anchor, stride)
    return True
