import pytest

from bot.jobs.model import Refresh
from db import checks, verdicts, workers
from tests.bot.deployment import REPO
from tests.bot.jobs.bench import Bench


@pytest.mark.parametrize(
    ("author", "words", "reactions", "comments"),
    [
        ("reporter", "rerun", ["eyes", "rocket"], 1),
        ("triager", "bisect 17 19", ["eyes", "rocket"], 1),
        ("stranger", "rerun", [], 0),
        ("stranger", "nonsense", [], 0),
        ("reporter", "bisect", ["confused"], 0),
        ("reporter", "ignore", ["confused"], 0),
        ("reporter", "rerun --device gpu", ["confused"], 0),
        ("other[bot]", "rerun", [], 0),
    ],
)
def test_permission(github, bench, issue, author, words, reactions, comments):
    assert bench.say(issue, f"/triage {words}", author).reactions == reactions
    assert len(github.created) == comments


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("frobnicate", "The commands are"),
        ("bisect 1.2 17", "no build 1.2"),
        ("rerun --device x", "on offer: none"),
    ],
)
def test_a_maintainers_mistake_is_explained(github, bench, issue, words, answer):
    assert "confused" in bench.say(issue, f"/triage {words}", "maintainer").reactions
    [reply] = github.created
    assert answer in reply.body
    assert bench.deliver("created", reply) is None


def test_reduce_replies_with_a_test(github, settings, bench, issue):
    bench = Bench(github, settings, bench.engine, latest="17.0.6", reduce_seconds=1)
    assert bench.say(issue, "/triage reduce", "maintainer").reactions == ["eyes", "rocket"]
    assert "RUN:" in github.created[0].body
    assert "arith.addi" in github.created[0].body


def test_ignore_holds_until_a_maintainer_asks_again(github, bench, issue):
    github.add_comment(issue, "/triage ignore", "maintainer")  # Its own delivery is yet to come.
    github.add_comment(issue, "/triage rerun", "stranger")
    bench.deliver("opened", issue)
    assert verdicts.load(bench.engine, f"{REPO}#1") is None
    bench.say(issue, "/triage rerun", "triager")
    issue.change(body=issue.body.replace("@add", "@edited"))
    bench.deliver("edited", issue)
    assert "@edited" in github.created[0].body


def test_a_stranger_cannot_silence_the_bot(github, bench, issue):
    github.add_comment(issue, "/triage ignore", "stranger")
    bench.deliver("opened", issue)
    assert len(github.created) == 1


def test_a_device_command_goes_to_the_worker_that_has_it(bench, issue):
    workers.beat(bench.engine, "gpu-worker", ["NVIDIA H100"])
    assert bench.say(issue, "/triage rerun --device h100", "maintainer").reactions == ["eyes"]
    assert [job.queue for job in bench.held] == ["device nvidia h100"]


def test_a_gpus_verdict_is_not_replaced_unasked(github, bench, issue):
    bench.deliver("opened", issue)
    checks.mark_checked(bench.engine, f"{REPO}#1", "made on a GPU", "gpu")
    issue.change(body="Never mind.")
    bench.deliver("edited", issue)
    assert len(github.writes) == 1


def test_one_account_cannot_cause_unlimited_work(github, settings, engine):
    bench = Bench(github, settings, engine, jobs_per_account_hour=2)
    question = github.add_issue(REPO, "Question", "How do I build?", "eager")
    accepted = [bool(bench.say(question, "/triage rerun", "eager").reactions) for _ in range(3)]
    assert accepted == [True, True, False]
    for _ in range(3):
        bench.say(question, "Anyone?", "eager")
    assert [job.task for job in bench.held] == [Refresh(REPO, 1, "eager")]
    assert all(bench.say(question, "/triage rerun", "maintainer").reactions for _ in range(3))
