"""The policy, on histories of one letter a build: `.` passes, `F` fails, `o` fails otherwise, `s` is skipped."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.model import Ask, Assumed, Assumption, Observation, Outcome, Reason, Status, Verdict, Witness
from reproducers.verdict.policy import Evidence, rule

OUTCOMES = {".": Outcome.PASS, "F": Outcome.FAIL, "o": Outcome.OTHER, "s": Outcome.SKIP}


def evidence(history, *assumed, is_strong=True, theirs=("0",), **more):
    timeline = tuple(Observation(str(at), OUTCOMES[letter]) for at, letter in enumerate(history))
    witness = Witness(str(history.index("F")), "", is_strong) if "F" in history else None
    return Evidence(
        timeline, witness, tuple(Assumption(code, f"{code}.") for code in assumed), theirs, **more
    )


def claims(facts):
    ruling = rule(facts)
    verdict = Verdict(ruling.status, "iree", witness=facts.witness, assumptions=facts.assumptions)
    ranges = {(name, getattr(each, name)) for each in ruling.stretches for name in ("introduced", "fixed")}
    said = {ruling.status, verdict.closable and "closable", *(each for each in ranges if each[1])}
    return said - {Status.INCONCLUSIVE, False}


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        (evidence(".FF"), {"reproduces", ("introduced", ("0", "1"))}),
        (evidence("Fs."), {"fixed", "closable", ("fixed", ("0", "2"))}),
        (evidence("Fo"), {"changed"}),
        (evidence(".."), {"not-reproduced"}),
        (evidence("F.", Assumed.GUESSED_BACKEND), {"fixed", "closable", ("fixed", ("0", "1"))}),
        (evidence("F.", Assumed.SIGNAL_ONLY, is_strong=False), {"fixed", ("fixed", ("0", "1"))}),
        (evidence("F.", Assumed.OLDER_BUILD), {"fixed", ("fixed", ("0", "1"))}),
        (evidence("FF", Assumed.DERIVED_IR), {"reproduces"}),
        (evidence("F.F", Assumed.DERIVED_IR), {"reproduces", ("introduced", ("1", "2"))}),
        (evidence("F.F", is_too_rare=True), {"reproduces"}),
    ],
)
def test_what_is_claimed(facts, said):
    assert claims(facts) == said


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        (evidence("Fs"), Reason.NOT_RUNNABLE),
        (evidence("F.", Assumed.DERIVED_IR), Reason.DERIVED_IR),
        (evidence("Fo", Assumed.DROPPED_FLAG), Reason.ASSUMPTION),
        (evidence("F.", Assumed.OTHER_HARDWARE, is_strong=False), Reason.HARDWARE),
        (evidence("FF", Assumed.GUESSED_BACKEND, is_strong=False), Reason.OTHER_FAILURE),
        (evidence("F.", seen_later="comment 1 saw it on main"), Reason.SEEN_ON_NEWER_BUILD),
        (
            evidence("F.", still_failing=(("comment 1", Observation("1", Outcome.OTHER)),)),
            Reason.OTHER_FAILURE,
        ),
        (evidence("F.", is_too_rare=True), Reason.FLAKY),
        (evidence("o."), Reason.OTHER_FAILURE),
        (evidence("..", Assumed.STAND_IN_DEVICE), Reason.HARDWARE),
        (evidence("..", Assumed.OTHER_TOOL), Reason.UNSUPPORTED_TOOL),
        (evidence("..", theirs=()), Reason.NO_BUILD_OF_ITS_TIME),
    ],
)
def test_why_nothing_is_claimed(facts, reason):
    assert (claims(facts), rule(facts).reason) == (set(), reason)


def test_it_asks_for_what_was_assumed():
    assert rule(evidence("..", Assumed.GENERATED_INPUTS, Assumed.GUESSED_BACKEND)).asks == (
        Ask.INPUTS,
        Ask.TARGET,
    )


ANY_EVIDENCE = st.builds(
    lambda history, assumed, **more: evidence(history, *assumed, **more),
    st.text(".Fos", min_size=1, max_size=8),
    st.lists(st.sampled_from(Assumed), max_size=2),
    is_strong=st.booleans(),
    theirs=st.sampled_from([(), ("0",), ("0", "1")]),
    is_too_rare=st.sampled_from([False, False, False, True]),
    seen_later=st.sampled_from(["", "", "", "comment 1 saw it"]),
)


@settings(max_examples=500)
@given(ANY_EVIDENCE)
def test_adding_an_assumption_never_strengthens_a_claim(facts):
    for code in Assumed:
        assert claims(replace(facts, assumptions=(*facts.assumptions, Assumption(code, "")))) <= claims(facts)


@given(ANY_EVIDENCE)
def test_without_a_witness_only_not_reproduced_can_be_said(facts):
    assert claims(replace(facts, witness=None)) <= {Status.NOT_REPRODUCED}
