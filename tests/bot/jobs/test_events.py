"""Deliveries, polls and rechecks."""

from datetime import UTC, datetime

import pytest

from bot.github.threads import read_thread
from bot.jobs.model import FindBuilds, Poll
from db import verdicts
from tests.bot.deployment import REPO, failing_report
from tests.bot.jobs.bench import Bench
from tests.conftest import CASES
from tests.fakes.github_routes import Answer

LONG_AGO = datetime(2024, 1, 1, tzinfo=UTC)
FIXED_IN_20 = CASES / "mlir/odd-width-vector-broke-twice/issue.json"


def stored(bench, key=f"{REPO}#1"):
    found = verdicts.load(bench.engine, key)
    return found and found[0]


def test_bots_and_pull_requests_cause_nothing(github, bench, issue):
    pull = github.add_issue(REPO, "Fix", failing_report(), patch="")
    assert bench.deliver("edited", issue, sender="labeller[bot]") is None
    assert bench.deliver("created", github.add_comment(issue, "Stale?", "stale[bot]")) is None
    assert bench.deliver("created", github.add_comment(pull, "Looks good")) is None
    assert bench.deliver("locked", github.add_issue(REPO, "T", "", locked=True)) is None


def test_without_post_nothing_is_written(github, settings, bench, issue):
    quiet = Bench(github, settings, bench.engine, latest="17.0.6", post=False)
    quiet.deliver("opened", issue)
    quiet.say(issue, "/triage rerun", "maintainer")
    assert stored(bench) and not github.writes
    bench.deliver("opened", issue)
    assert len(github.created) == 1


def test_a_reproducer_that_arrives_in_a_comment(github, bench):
    issue = github.add_issue(REPO, "[mlir] addi fails", "I will add the IR later.")
    bench.deliver("opened", issue)
    assert not github.created
    bench.say(issue, failing_report(), "reporter")
    assert "Still reproduces" in github.created[0].body


def test_a_fault_puts_the_job_back_with_growing_delays(github, bench, issue):
    def broken(call):
        raise Answer(401, "Bad credentials")

    github.before = broken
    bench.deliver("opened", issue)
    [first] = bench.held
    bench.release()
    assert bench.held[0].delay_seconds == 2 * first.delay_seconds
    github.before = lambda call: None
    bench.release()
    assert len(github.created) == 1 and not bench.held


def test_a_locked_issue_is_not_retried(github, bench, issue):
    issue.locked = True
    bench.deliver("opened", issue)
    assert stored(bench) and not bench.held and not github.created


def test_stored_results_follow_the_repository(github, settings, engine):
    bench, repo = Bench(github, settings, engine), github.repo(REPO)
    first, second, third = (github.add_issue(REPO, "Question", "How do I build?") for _ in range(3))
    bench.run(Poll(REPO))
    for issue in (first, second, third):
        bench.deliver("opened", issue)
    github.rename(REPO, "llvm/new")
    first.change(state="closed")
    bench.deliver("renamed", repo, changes={"repository": {"name": {"from": "llvm-project"}}})
    bench.deliver("closed", first)
    assert stored(bench) is None
    assert (stored(bench, "llvm/new#1").repo, stored(bench, "llvm/new#1").is_open) == ("llvm/new", False)
    for repo.private, action in ((True, "privatized"), (False, "publicized")):
        bench.deliver(action, repo)
        assert stored(bench, "llvm/new#2").is_private == repo.private
    second.deleted, third.moved_to = True, github.add_issue("other/repo", "Question", failing_report())
    bench.deliver("deleted", second)
    bench.deliver("edited", third)
    assert [stored(bench, key) for key in ("llvm/new#2", "llvm/new#3", "other/repo#1")] == [None] * 3


def test_a_repository_that_can_no_longer_be_seen_is_hidden(github, bench):
    bench.deliver("opened", github.add_issue(REPO, "Question", "How do I build?"))
    github.repos.clear()
    bench.run(Poll(REPO))
    assert stored(bench).is_private


def test_the_poll_finds_what_was_never_delivered(github, bench):
    old = github.add_issue(REPO, "[mlir] old", failing_report(), at=LONG_AGO)
    ancient_command = github.add_comment(old, "/triage rerun", "maintainer", at=LONG_AGO)
    bench.run(Poll(REPO))
    old.change(labels=["bug"])
    github.edit_comment(ancient_command, "/triage rerun ")
    new = github.add_issue(REPO, "[mlir] new", failing_report())
    command = github.add_comment(new, "/triage rerun", "maintainer")
    bench.run(Poll(REPO))
    assert [comment.issue for comment in github.created] == [new]
    assert (command.reactions, ancient_command.reactions) == (["eyes", "rocket"], [])

    writes = len(github.writes)
    bench.deliver("created", command)
    bench.run(Poll(REPO))
    assert len(github.writes) == writes

    new.change(body=failing_report("edited"))
    bench.run(Poll(REPO))
    assert "@edited" in github.created[0].body
    new.change(state="closed")
    bench.run(Poll(REPO))
    assert not stored(bench, f"{REPO}#2").is_open


@pytest.mark.parametrize("was_posted", [True, False])
def test_a_new_build_rechecks_every_stored_reproducer(github, bench, was_posted):
    getting_fixed = github.add_saved_issue(REPO, FIXED_IN_20, number=1)
    still_failing = github.add_issue(REPO, "[mlir] addi", failing_report(), at=LONG_AGO)
    closed = github.add_issue(REPO, "[mlir] addi", failing_report(), at=LONG_AGO, state="closed")
    triager = bench.context.triager
    bench.builds_end_at("19.1.7")
    for issue in (getting_fixed, still_failing, closed):
        if was_posted:
            bench.deliver("edited", issue)
        else:
            triager.triage(read_thread(triager.settings, REPO, issue.number), triager.options)
    bench.run(Poll(REPO))
    bench.builds_end_at("20.1.8")
    for _ in range(2):
        bench.run(FindBuilds())

    assert [verdicts.load(bench.engine, f"{REPO}#{n}")[1].latest for n in (1, 2, 3)] == ["20.1.8"] * 3
    said = [(comment.issue.number, comment.body.splitlines()[1]) for comment in github.created]
    assert [number for number, _ in said] == ([1, 2, 1] if was_posted else [1])
    assert "Fixed: it fails as reported on MLIR 19.1.7" in said[0][1]
    assert all("20.1.8" in line for _, line in said)
    assert bench.most_waiting <= 2
    # IREE's sweep has passed over these issues.
    assert {job_id.split()[1] for job_id, _ in bench.seen if job_id.startswith("recheck")} == {"mlir"}
