"""GitHub's less friendly answers, and what the jobs make of each."""

import time
from datetime import UTC, datetime

import pytest

from bot.jobs import dispatch, poll, rechecks
from bot.jobs.model import FindRemoved, Poll, Recheck
from bot.links import GISTS_LIMITED
from bot.scan.mirror import Mirror
from bot.scan.model import Selection
from db import checks, locks, repositories, verdicts
from reproducers.model import InfrastructureError
from tests.bot.deployment import REPO, failing_report
from tests.bot.jobs.bench import Bench
from tests.fakes.github import TOKEN
from tests.fakes.github_routes import LONGEST_DIFF, Answer, spammed

LONG_AGO = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture
def question(github):
    """An issue that takes no compiler to triage."""
    return github.add_issue(REPO, "Question", "How do I build?", "reporter")


def is_stored(bench, issue):
    return verdicts.load(bench.engine, f"{REPO}#{issue.number}") is not None


def failing(verb, path, answer):
    def hook(call):
        if call.verb == verb and call.path.endswith(path):
            raise answer

    return hook


def test_without_push_access_only_the_author_is_heard(github, bench, question):
    github.has_push_access = False
    assert bench.say(question, "/triage ignore", "stranger").reactions == []
    bench.deliver("opened", question)
    assert is_stored(bench, question)
    assert bench.say(question, "/triage rerun", "reporter").reactions == ["eyes", "rocket"]


def test_an_installations_token_keeps_to_one_comment(github, bench, question):
    github.tokens[TOKEN] = "some-app[bot]"
    for _ in range(2):
        bench.say(question, "/triage rerun", "reporter")
    [comment] = github.created
    github.delete_comment(comment)
    planted = github.add_comment(question, f"{comment.body}\nMine", "stranger")
    bench.say(question, "/triage rerun", "reporter")
    assert planted.body.endswith("Mine") and len(github.created) == 2


def test_the_poll_tells_a_reopening_from_a_label_on_an_issue_reopened_long_ago(github, bench):
    old = {"at": LONG_AGO, "events": [("reopened", LONG_AGO)], "state_reason": "reopened"}
    labelled = github.add_issue(REPO, "Question", "How?", **old)
    reopened = github.add_issue(REPO, "Question", "How?", at=LONG_AGO, state="closed")
    bench.run(Poll(REPO))
    labelled.change(labels=["bug"])
    reopened.change(state="open")
    bench.run(Poll(REPO))
    assert (is_stored(bench, labelled), is_stored(bench, reopened)) == (False, True)


@pytest.mark.parametrize(
    ("link", "is_rechecked"), [("", True), ("https://gist.github.com/a/abcdef123", False)]
)
def test_a_gpu_recheck_runs_nothing_that_a_stranger_could_have_changed(github, bench, link, is_rechecked):
    bench.builds_end_at("17.0.6")
    github.gists["abcdef123"] = "The whole log."
    bench.deliver("opened", github.add_issue(REPO, "[mlir] addi", f"{failing_report()}\n{link}"))
    checks.mark_checked(bench.engine, f"{REPO}#1", "made on a GPU", "lavapipe")
    bench.builds_end_at("19.1.7")
    rechecks.recheck(
        bench.context, None, Recheck("new", time.time(), 1, 1, "reproduces", "lavapipe", "mlir", 0)
    )
    assert (verdicts.load(bench.engine, f"{REPO}#1")[1].latest == "19.1.7") == is_rechecked


def test_a_gist_at_the_limit_is_a_gap_until_it_can_be_read(github, bench):
    bench.builds_end_at("14.0.6")
    github.tokens[TOKEN], github.is_anonymous_limit_reached = "some-app[bot]", True
    github.gists["abcdef123"] = "The whole log."
    issue = github.add_issue(REPO, "[mlir] addi", f"{failing_report()}\nhttps://gist.github.com/a/abcdef123")
    bench.deliver("opened", issue)
    _, verdict = verdicts.load(bench.engine, f"{REPO}#1")
    assert verdict.timeline and [link.problem for link in verdict.broken_links] == [GISTS_LIMITED]
    github.is_anonymous_limit_reached = False
    bench.release()
    assert not verdicts.load(bench.engine, f"{REPO}#1")[1].broken_links and not bench.held


@pytest.mark.parametrize("is_delivered", [True, False])
def test_removed_issues_are_forgotten(github, bench, monkeypatch, is_delivered):
    monkeypatch.setattr(poll, "DAYS_TO_VISIT_ALL", 1)
    issues = kept, deleted, hidden, moved = [github.add_issue(REPO, "Question", "How?") for _ in range(4)]
    for issue in issues:
        bench.deliver("opened", issue)
    deleted.deleted = True
    hidden.moved_to, moved.moved_to = (github.add_issue(name, "Question", "How?") for name in ("a/b", "c/d"))
    github.repo("a/b").is_visible = False
    if is_delivered:
        bench.deliver("deleted", deleted)
        for issue in hidden, moved:
            new = {"new_issue": issue.moved_to.json(), "new_repository": issue.moved_to.repo.json()}
            bench.deliver("transferred", issue, changes=new)
    else:
        bench.run(FindRemoved(REPO))
    assert [issue for issue in issues if is_stored(bench, issue)] == [kept]
    assert not bench.held


def test_a_removed_issue_that_only_a_scan_has_copied_is_forgotten(github, settings, bench, monkeypatch):
    monkeypatch.setattr(poll, "DAYS_TO_VISIT_ALL", 1)
    kept, deleted = (github.add_issue(REPO, "Question", "How?") for _ in range(2))
    Mirror(settings, bench.engine, REPO, Selection()).update()
    deleted.deleted = True
    bench.run(FindRemoved(REPO))
    assert repositories.stored_issues(bench.engine, REPO) == [(REPO, kept.number)]


def test_an_app_that_is_installed_again_carries_on(github, app_settings, bench, question):
    bench = Bench(github, app_settings, bench.engine)
    bench.deliver("opened", question)
    github.install_app(78)
    assert bench.say(question, "/triage rerun", "reporter").reactions == ["eyes", "rocket"]
    github.install_app(None)
    command = bench.say(question, "/triage rerun", "reporter")
    bench.deliver("closed", question)
    for _ in range(dispatch.OTHER_TRIES):
        bench.release()
    assert is_stored(bench, question)
    github.install_app(79)
    bench.release()
    assert command.reactions == ["eyes", "rocket"]


def test_a_command_that_keeps_failing_is_answered_and_still_carried_out(github, bench, question):
    def refuse_the_verdict(call):
        if call.verb == "POST" and ":verdict" in call.body.get("body", ""):
            raise spammed()

    github.before = refuse_the_verdict
    command = bench.say(question, "/triage rerun", "maintainer")
    for _ in range(dispatch.OTHER_TRIES + 1):
        bench.release()
    [notice] = github.created
    assert "will be tried again" in notice.body and command.reactions == ["eyes"]
    github.before = lambda call: None
    bench.release()
    assert len(github.created) == 2 and command.reactions == ["eyes", "rocket"]


def test_a_command_that_is_given_up_is_answered(github, bench, monkeypatch):
    monkeypatch.setattr(dispatch, "FAULT_TRIES", 1)
    pull = github.add_issue(REPO, "Fix", "Body", patch="")
    github.before = failing("GET", f"/pulls/{pull.number}", Answer(401, f"Bad credentials: {TOKEN}"))
    with pytest.raises(InfrastructureError, match=r"Bad credentials: \[secret\]"):
        bench.say(pull, "/triage rerun", "maintainer")
    bench.drain()
    command, answer = pull.comments
    assert "given up" in answer.body and "credentials" not in answer.body
    assert command.reactions == ["eyes", "confused"]


def test_a_command_on_a_diff_that_is_too_large_is_answered(github, bench):
    pull = github.add_issue(REPO, "Integrate", "Body", patch="+\n" * (LONGEST_DIFF + 1))
    assert bench.say(pull, "/triage rerun", "maintainer").reactions == ["eyes", "confused"]
    assert ["too large" in comment.body for comment in github.created] == [True]


def test_a_job_gives_up_its_slot_while_another_has_its_issue(github, settings, engine, question):
    bench = Bench(github, settings, engine)
    other = github.add_issue(REPO, "Question", "How?")
    with locks.claim(engine, question.number):
        for issue in question, other:
            bench.deliver("opened", issue)
        assert (is_stored(bench, question), is_stored(bench, other)) == (False, True)
    bench.release()
    assert is_stored(bench, question)
