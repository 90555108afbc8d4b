"""The search against simulated histories.

One letter is one build, oldest first: `.` passes, `F` fails as reported, `o` fails otherwise, `s` is skipped.
"""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.model import InfrastructureError, Observation, Outcome
from reproducers.search.edges import bisect, search
from reproducers.search.timeline import Timeline

OUTCOMES = {".": Outcome.PASS, "F": Outcome.FAIL, "o": Outcome.OTHER, "s": Outcome.SKIP}


def simulate(history, rate=1.0, seed=0):
    def probe(index, attempt):
        if history[index] == "!":
            raise InfrastructureError("the disk is full")
        hides = history[index] == "F" and random.Random(f"{seed} {index} {attempt}").random() >= rate
        return Observation(str(index), Outcome.PASS if hides else OUTCOMES[history[index]])

    return Timeline(len(history), probe)


def true_edges(history, failing):
    before, after = history.rfind(".", 0, failing), history.find(".", failing)
    introduced = (before, history.index("F", before)) if before >= 0 else None
    return introduced, (history.rindex("F", 0, after), after) if after >= 0 else None


def assert_supported(timeline):
    for stretch in timeline.stretches():
        for pair, ends in (
            (stretch.introduced, [Outcome.PASS, Outcome.FAIL]),
            (stretch.fixed, [Outcome.FAIL, Outcome.PASS]),
        ):
            if pair:
                assert [timeline.seen(index).outcome for index in pair] == ends
                between = {timeline.seen(index).outcome for index in range(pair[0] + 1, pair[1])}
                assert between <= {Outcome.SKIP, Outcome.OTHER}


@pytest.mark.parametrize(
    ("name", "history", "start", "introduced", "fixed"),
    [
        ("a window", "...FFFFFFFFFFFFFFFFFFFFFF........", 9, (2, 3), (24, 25)),
        ("always failed", "FFFFFFFFFFFF", 5, None, None),
        ("a regression", ".........FFF", 11, (8, 9), None),
        ("one bad release", ".....F......", 5, (4, 5), (5, 6)),
        ("one bad release near the report", ".......F....", 4, (6, 7), (7, 8)),
        ("came back", ".FFFF.........FFFFFFFFFF", 4, (0, 1), (4, 5)),
        ("failed once before", "FF..F...", 4, (3, 4), (4, 5)),
        ("skips at both edges", "..ssFFFsss..", 5, (1, 4), (6, 10)),
        ("an unrelated failure inside", "FFFFoFFFF...", 7, None, (8, 9)),
        ("an unrelated failure at the edge", "oo..ooFFFF..", 7, (3, 6), (9, 10)),
        ("a pass hidden before skips", "ssssss.FFFFFFFF.", 14, (6, 7), (14, 15)),
        ("a single pass near the report", "FFFFF.FFFFF...", 7, (5, 6), (10, 11)),
        ("too old to run", "sssssFFFF...", 6, None, (8, 9)),
        ("changed", "FFFFFooooo", 1, None, None),
        ("the start is skipped", "..sssFF.....", 3, (1, 5), (6, 7)),
    ],
)
def test_histories(name, history, start, introduced, fixed):
    timeline = simulate(history)
    stretch = search(timeline, start, 4, may_flake=False).reported
    assert (stretch.introduced, stretch.fixed) == (introduced, fixed)
    assert len(history) - 1 in timeline.tried()
    assert_supported(timeline)


def test_the_live_stretch_is_found_beside_the_reported_one():
    timeline = simulate(".FFFF.........FFFFFFFFFF")
    search(timeline, 4, 4, may_flake=False)
    assert [stretch.introduced for stretch in timeline.stretches()] == [(0, 1), (13, 14)]


def test_unrelated_failures_are_not_the_bug():
    assert search(simulate("ooo...sss..."), 5, 4, may_flake=False).reported is None


def test_a_fault_is_raised_and_never_an_outcome():
    with pytest.raises(InfrastructureError):
        search(simulate("..F!F.."), 2, 4, may_flake=False)


def test_a_long_stretch_is_crossed_in_strides():
    timeline = simulate("F" * 200)
    search(timeline, 100, 4, may_flake=False)
    assert len(timeline.tried()) < 60


def test_bisecting_gives_up_on_a_run_of_missing_builds():
    timeline = simulate("F" + "s" * 200 + ".")
    assert bisect(timeline, 0, 201) == (0, 201)
    assert len(timeline.tried()) < 20


@st.composite
def histories(draw, shortest_pass=1):
    pieces = draw(st.lists(st.tuples(st.sampled_from("..FFFos"), st.integers(1, 7)), max_size=9))
    pieces.insert(draw(st.integers(0, len(pieces))), ("F", 1))
    history = "".join(letter * max(count, shortest_pass * (letter == ".")) for letter, count in pieces)
    return history, draw(st.sampled_from([at for at, letter in enumerate(history) if letter == "F"]))


@given(st.integers(1, 4).flatmap(lambda stride: st.tuples(st.just(stride), histories(stride))), st.booleans())
@settings(max_examples=300)
def test_steady_runs_give_the_true_range(case, may_flake):
    """With a stride of 1, in any history; with a longer one, wherever passes last that long."""
    stride, (history, start) = case
    found = search(simulate(history), start, stride, may_flake)
    assert (found.reported.introduced, found.reported.fixed) == true_edges(history, start)
    assert not found.is_flaky


@given(histories(), st.integers(0, 60), st.sampled_from([0.1, 0.2, 0.3, 0.5, 0.9, 1.0]), st.integers())
@settings(max_examples=200)
def test_no_range_goes_beyond_the_observations(case, start, rate, seed):
    timeline = simulate(case[0], rate, seed)
    found = search(timeline, start % len(case[0]), 4, may_flake=True)
    if found.is_supported:
        assert_supported(timeline)
        assert all(
            timeline.seen(index).runs >= timeline.passes_needed for index in timeline.tried(Outcome.PASS)
        )


@pytest.mark.parametrize(("rate", "least_found"), [(0.9, 0.9), (0.5, 0.9), (0.3, 0.5), (0.1, 0)])
def test_a_flaky_bug_gets_its_true_range_or_none(rate, least_found):
    right = wrong = 0
    for seed in range(200):
        dice = random.Random(seed)
        first = dice.randrange(28)
        last = dice.randrange(first, 33)
        history = "".join("F" if first <= at <= last else "." for at in range(33))
        start = dice.randint(first, last)
        found = search(simulate(history, rate, seed), start, 4, may_flake=True)
        if found.reported and found.is_supported:
            is_true = (found.reported.introduced, found.reported.fixed) == true_edges(history, start)
            right, wrong = right + is_true, wrong + (not is_true)
    print(f"rate {rate}: {right} true, {wrong} wrong of 200")
    assert right >= least_found * 200
    assert wrong <= 4


def test_a_repeat_that_is_skipped_confirms_no_pass():
    timeline = Timeline(1, lambda index, attempt: Observation("0", Outcome.SKIP if attempt else Outcome.PASS))
    assert timeline.outcome(0) is Outcome.PASS
    assert timeline.outcome(0, passes_needed=6) is Outcome.SKIP


@given(
    st.text(".Fos", min_size=1, max_size=30), st.text(".Fos", min_size=30, max_size=30), st.integers(0, 29)
)
def test_a_guide_that_misleads_never_gives_an_edge_that_was_not_seen(history, misleading, start):
    timeline = simulate(history)
    search(timeline, start % len(history), 4, False, simulate(misleading[: len(history)]))
    assert_supported(timeline)


@pytest.mark.parametrize("history", ["...FFFFFF....", "FFFFFFFFF....", "...FFFFFFFFFF", "...FFFFFF..FF"])
def test_a_guide_changes_neither_the_edges_nor_how_often_they_are_run(history):
    plain, guided = simulate(history), simulate(history)
    assert search(guided, 5, 4, True, simulate(history)) == search(plain, 5, 4, True)
    assert all(guided.seen(index) == plain.seen(index) for index in guided.tried())


def test_with_a_true_guide_only_the_edges_are_run():
    history = "...FFFFFFFFFFFFFFFFFFFFFF........"
    timeline = simulate(history)
    found = search(timeline, 9, 4, False, simulate(history)).reported
    assert (found.introduced, found.fixed) == true_edges(history, 9)
    assert timeline.tried() == [2, 3, 9, 24, 25, 32]
