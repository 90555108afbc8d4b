from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby

import pytest

from bot.duplicates import SHOWN, find
from db.verdicts import save
from reproducers.model import Kind, Observation, Outcome, Post, Status, Stretch, Thread, Verdict
from rules.signatures import classify

LINK = classify("error: undefined symbol: exp2f")
OUTCOMES = {".": Outcome.PASS, "F": Outcome.FAIL, "o": Outcome.OTHER}


def verdict(history, signature=LINK, **fields):
    """One letter for each build: F fails, . passes, o fails otherwise and _ was not tried."""
    builds = tuple(f"3.{number}" for number in range(len(history)))
    timeline = tuple(
        Observation(build, OUTCOMES[mark]) for build, mark in zip(builds, history, strict=True) if mark != "_"
    )
    decided = (seen for seen in timeline if seen.outcome is not Outcome.OTHER)
    runs = [
        list(run) for outcome, run in groupby(decided, lambda seen: seen.outcome) if outcome is Outcome.FAIL
    ]
    stretches = tuple(Stretch(run[0].build, run[-1].build, None, None) for run in runs)
    status = Status.REPRODUCES if history.endswith("F") else Status.FIXED
    return replace(
        Verdict(
            status, "iree", signature.kind, signature, stretches=stretches, timeline=timeline, builds=builds
        ),
        **fields,
    )


def issue(number, repo="iree-org/iree", **fields):
    return Thread(
        f"Issue {number}",
        (Post("", created_at=datetime(2000 + number, 1, 1, tzinfo=UTC)),),
        repo,
        number,
        **fields,
    )


def keys(engine, thread, verdict):
    return [duplicate.key for duplicate in find(engine, thread, verdict)]


@pytest.mark.parametrize(
    ("stored", "new", "is_duplicate"),
    [
        (".FFF..", ".FFF..", True),
        (".F___F", "__FF__", True),  # The searches tried different builds.
        ("FFFF..", "..FF..", True),  # Other shapes met it later.
        (".F..FF", "___.FF", True),  # It came back.
        ("FFF", "FFFFF", True),  # Stored two releases ago.
        ("FFoo..", "FFFF..", True),
        ("", ".FFF..", True),  # Only a log was given.
        ("FF....", "....FF", False),
        ("FF____", "____FF", False),
        (".FF...", ".FFFFF", False),  # The fix for one left the other.
        ("......", ".FFF..", False),
    ],
)
def test_histories(engine, stored, new, is_duplicate):
    save(engine, issue(1), verdict(stored))
    assert keys(engine, issue(2), verdict(new)) == ["iree-org/iree#1"] * is_duplicate


def test_the_evidence_names_what_is_shared(engine):
    both = verdict(".FF.", fixed=("3.2", "3.3"))
    save(engine, issue(1), both)
    [found] = find(engine, issue(2), both)
    assert (found.title, found.evidence) == (
        "Issue 1",
        "same signature; both fail on 3.1; both were fixed between 3.2 and 3.3",
    )


@pytest.mark.parametrize(
    ("stored", "new"),
    [
        (verdict("FF"), verdict("FF", classify("error: undefined symbol: fmaxf"))),
        (verdict("FF"), verdict("FF", toolchain="mlir")),
        (verdict("FF", classify("", 139)),) * 2,
        (verdict("..", kind=Kind.WRONG_RESULT),) * 2,
    ],
    ids=["another signature", "another toolchain", "a shared signature", "wrong results that nobody saw"],
)
def test_no_duplicate(engine, stored, new):
    save(engine, issue(1), stored)
    assert find(engine, issue(2), new) == ()


def test_a_crash_is_found_by_the_frames_of_any_failing_build(engine):
    older, newer = (classify(f" #4 0x7f00 {name}(int) A.cpp:0:0", 139) for name in ("link", "merge"))
    save(engine, issue(1), verdict("F", older))
    assert keys(
        engine, issue(2), verdict("FF", newer, timeline=(Observation("3.0", Outcome.FAIL, signature=older),))
    )


def test_only_an_issues_newest_verdict_counts_and_never_its_own(engine):
    save(engine, issue(1), verdict("FF"))
    assert keys(engine, issue(1), verdict("FF")) == []
    save(engine, issue(1), verdict("FF", classify("error: undefined symbol: fmaxf")))
    assert keys(engine, issue(2), verdict("FF")) == []


def test_private_issues_files_and_pull_requests_are_not_named(engine):
    file = Thread("A file", (Post(""),), path="/home/someone/a.mlir")
    for thread in (issue(1, "acme/secret", is_private=True), issue(2, is_pull_request=True), file):
        save(engine, thread, verdict("FF"))
    assert keys(engine, issue(3), verdict("FF")) == []
    assert keys(engine, issue(3, "acme/other", is_private=True), verdict("FF")) == []
    assert keys(engine, issue(3, "acme/secret", is_private=True), verdict("FF")) == ["acme/secret#1"]
    assert keys(engine, replace(file, path="b.mlir"), verdict("FF")) == [file.path]


def test_the_oldest_few_of_its_own_repository_come_first(engine):
    for thread in (issue(1, "someone/fork"), *map(issue, range(9, 1, -1))):
        save(engine, thread, verdict("FF"))
    assert keys(engine, issue(20), verdict("FF")) == [
        f"iree-org/iree#{number}" for number in range(2, 2 + SHOWN)
    ]
