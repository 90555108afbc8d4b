from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.github.threads import read_thread
from bot.jobs.model import Refresh
from bot.triager import Options
from db import checks, verdicts, workers
from reproducers.model import Post
from tests.bot.deployment import REPO, failing_report
from tests.bot.jobs.bench import Bench
from tests.conftest import CASES


@pytest.mark.parametrize(
    ("author", "words", "reactions", "comments"),
    [
        ("reporter", "rerun", ["eyes", "rocket"], 1),
        ("triager", "bisect 17 17", ["eyes", "rocket"], 1),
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


def test_explain_replies_with_the_op_and_the_pass(github, settings, bench, issue):
    bench = Bench(github, settings, bench.engine, latest="17.0.6")
    assert bench.say(issue, "/triage explain", "maintainer").reactions == ["eyes", "rocket"]
    assert "**Op** `arith.addi, line " in github.created[0].body
    assert "**Pass** `convert-arith-to-spirv`" in github.created[0].body


def test_compare_is_only_for_pull_requests(github, bench, issue):
    assert bench.say(issue, "/triage compare", "maintainer").reactions == ["eyes", "confused"]
    assert "this is not one" in github.created[0].body


def test_bisect_takes_a_report_of_slowness_for_a_slowdown(github, bench, issue):
    body = "It compiles much slower than before.\n\n```mlir\nfunc.func @f() {\n  return\n}\n```\n`mlir-opt --cse a.mlir`"
    issue.change(title="Compile time regression", body=body)
    assert bench.say(issue, "/triage bisect", "maintainer").reactions == ["eyes", "confused"]
    assert "does not name two versions" in github.created[0].body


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
    assert {job.task for job in bench.held} == {Refresh(REPO, 1, "eager")}
    assert len(bench.held) < 3  # One for each hour in which they came.
    assert all(bench.say(question, "/triage rerun", "maintainer").reactions for _ in range(3))


def test_a_bounded_bisect_gets_a_comment_of_its_own(github, bench):
    bench.builds_end_at("21.1.8")
    issue = github.add_saved_issue(REPO, CASES / "mlir/odd-width-vector-broke-twice/issue.json", number=1)
    bench.deliver("opened", issue)
    standing, [comment] = verdicts.load(bench.engine, f"{REPO}#1")[1], github.created
    before = comment.body
    bench.say(issue, "/triage bisect 20 21", "maintainer")
    assert (verdicts.load(bench.engine, f"{REPO}#1")[1], comment.body) == (standing, before)
    assert "what-if" in github.created[1].body
    issue.change(body=issue.body + "\nA larger one: https://example.org/large.mlir")
    bench.say(issue, "/triage bisect 20 21", "maintainer")
    assert "large.mlir" in github.created[2].body


def test_a_saved_file_never_replaces_what_was_read_from_github(bench, issue):
    bench.deliver("opened", issue)
    thread, standing = verdicts.load(bench.engine, f"{REPO}#1")
    saved = replace(thread, posts=(Post("How do I build this?"),), path="/saved/1.json")
    assert bench.context.triager.triage(saved, Options()).is_what_if
    assert verdicts.load(bench.engine, f"{REPO}#1") == (thread, standing)


def test_a_verdict_from_a_device_outlasts_events_and_the_reporter(bench, issue):
    triager = bench.context.triager
    standing = triager.triage(read_thread(triager.settings, REPO, 1), Options(device="lavapipe", online=True))
    issue.change(body="How do I build this?")
    bench.deliver("edited", issue)
    assert bench.say(issue, "/triage rerun", "reporter").reactions == ["confused"]
    assert verdicts.load(bench.engine, f"{REPO}#1")[1] == standing


@pytest.mark.parametrize(
    ("ask", "age_days", "is_asked"), [(True, 0, True), (False, 0, False), (True, 30, False)]
)
def test_a_request_for_what_is_missing_turns_into_the_verdict(
    github, settings, bench, ask, age_days, is_asked
):
    bench = Bench(github, settings, bench.engine, latest="17.0.6", ask=ask)
    opened = datetime.now(UTC) - timedelta(days=age_days)
    issue = github.add_issue(REPO, "[mlir] mlir-opt crashes", "It segfaults on my program.", at=opened)
    bench.deliver("opened", issue)
    assert ["Could you add the whole IR" in comment.body for comment in github.created] == [True] * is_asked
    issue.change(body=failing_report())
    bench.deliver("edited", issue)
    assert ["Still reproduces" in comment.body for comment in github.created] == [True]
