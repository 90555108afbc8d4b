from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from bot.github.comment_state import VERDICT_MARKER, CommentState
from bot.github.comments import publish
from bot.github.threads import read_thread
from db.engine import connect
from reproducers.model import Finding, InfrastructureError, Reason, Status, Verdict
from tests.bot.deployment import REPO, failing_report
from tests.fakes.github_routes import Answer


def failing(latest, **fields):
    return Verdict(Status.REPRODUCES, "mlir", latest=latest, **fields)


def fixed(latest, **fields):
    return Verdict(Status.FIXED, "mlir", latest=latest, fixed=("16.0.6", latest), **fields)


@pytest.fixture
def issue(github):
    return github.add_issue(REPO, "Title", "Body")


@pytest.fixture
def say(settings, issue):
    sqlite = connect(settings.database_url)

    def run(verdict, asked=False, settings=settings, engine=sqlite):
        return publish(settings, engine, read_thread(settings, REPO, issue.number), verdict, asked)

    return run


def fail_once(verb):
    pending = [Answer(502)]

    def hook(call):
        if call.verb == verb and pending:
            raise pending.pop()

    return hook


def test_rerun_post_twice_leaves_one_comment(github, settings, triage):
    pull = github.add_issue("iree-org/iree", "[mlir] addi", failing_report(), number=11625, patch="")
    first = triage("rerun", "#11625", "--repo", "iree-org/iree", "--post", "--json").json
    [comment] = pull.comments
    body = comment.body
    second = triage("rerun", "#11625", "--repo", "iree-org/iree", "--post", "--json").json
    assert first["status"] == "reproduces"
    assert first["comment_url"] == second["comment_url"] == comment.html_url
    assert [c.body for c in pull.comments] == [body]
    assert body.endswith(first["comment"].strip())
    assert len(github.writes) == 1


def test_edited_only_when_the_content_changes(github, issue, say):
    urls = {say(failing("16.0.6")), say(failing("16.0.6")), say(failing("17.0.6"))}
    assert [verb for verb, _ in github.writes] == ["POST", "PATCH"]
    assert urls == {issue.comments[0].html_url}
    assert "17.0.6" in issue.comments[0].body


def test_a_strangers_marker_is_not_ours(github, issue, say):
    planted = github.add_comment(issue, f"{CommentState().marker()}\nMine", "stranger")
    say(failing("16.0.6"))
    assert planted.body.endswith("Mine")
    assert len(issue.comments) == 2


@pytest.mark.parametrize(
    ("verdict", "state", "speaks"),
    [
        (failing("17.0.6"), "open", True),
        (fixed("17.0.6"), "open", True),
        (Verdict(Status.NOT_REPRODUCED, "mlir", latest="17.0.6"), "open", False),
        (Verdict(Status.INCONCLUSIVE, "mlir", reason=Reason.HARDWARE), "open", False),
        (Verdict(Status.NO_REPRODUCER, "mlir", reason=Reason.IR_MISSING), "open", False),
        (fixed("17.0.6"), "closed", False),
        (failing("17.0.6"), "closed", False),
        (failing("17.0.6", fixed=("15.0.6", "16.0.6")), "closed", True),
    ],
)
def test_unasked_only_when_there_is_something_to_act_on(issue, say, verdict, state, speaks):
    issue.state = state
    assert bool(say(verdict)) == speaks
    say(verdict, asked=True)
    assert len(issue.comments) == 1


def test_each_real_change_adds_one_follow_up(issue, say):
    history = [failing("16.0.6"), fixed("17.0.6"), fixed("17.0.6"), failing("16.0.6"), fixed("17.0.6")]
    for verdict in [*history, fixed("19.1.7"), failing("20.1.8"), failing("21.1.8"), fixed("21.1.8")]:
        say(verdict)
    main, now_fixed, came_back = issue.comments
    assert main.body.startswith(VERDICT_MARKER)
    assert "Now fixed" in now_fixed.body and "`17.0.6`" in now_fixed.body
    assert "came back" in came_back.body and "`20.1.8`" in came_back.body


def test_fixed_with_a_problem_is_not_announced_as_fixed(issue, say):
    say(failing("16.0.6"))
    say(fixed("17.0.6", findings=(Finding("wrong-values", "Its values are wrong.", is_problem=True),)))
    assert "another problem" in issue.comments[1].body


@pytest.mark.parametrize(("hook", "verb"), [("after", "POST"), ("before", "PATCH"), ("after", "PATCH")])
def test_an_interrupted_follow_up_is_neither_lost_nor_doubled(github, issue, say, hook, verb):
    say(failing("16.0.6"))
    setattr(github, hook, fail_once(verb))
    with pytest.raises(InfrastructureError):
        say(fixed("17.0.6"))
    say(fixed("17.0.6"))
    assert len(github.created) == 2
    assert "Fixed" in issue.comments[0].body


def test_publishers_at_once_make_one_comment(github, say, engine):
    with ThreadPoolExecutor(4) as pool:
        urls = set(pool.map(lambda _: say(failing("16.0.6"), engine=engine), range(4)))
    assert len(urls) == len(github.created) == 1


def test_a_copy_that_github_made_late_is_removed(github, issue, say):
    url = say(failing("16.0.6"))
    github.add_comment(issue, issue.comments[0].body, issue.comments[0].author)
    say(failing("16.0.6"))
    assert [comment.html_url for comment in issue.comments] == [url]


def test_posts_through_a_rename(github, settings, issue):
    thread = read_thread(settings, REPO, issue.number)
    github.rename(REPO, "llvm/new")
    publish(settings, connect(settings.database_url), thread, failing("16.0.6"), False)
    assert len(issue.comments) == 1


def test_labels_follow_the_status(settings, issue, say):
    labels = {Status.REPRODUCES: "triage/still fails", Status.FIXED: "triage/fixed"}
    labelled = msgspec.structs.replace(
        settings, github=msgspec.structs.replace(settings.github, labels=labels)
    )
    issue.labels = ["bug"]
    say(failing("16.0.6"), settings=labelled)
    assert issue.labels == ["bug", "triage/still fails"]
    say(fixed("17.0.6"), settings=labelled)
    assert issue.labels == ["bug", "triage/fixed"]
    say(replace(fixed("19.1.7"), findings=(Finding("x", "Wrong.", is_problem=True),)), settings=labelled)
    assert issue.labels == ["bug"]


@pytest.mark.parametrize("was_commented", [True, False])
@pytest.mark.parametrize("reason", ["completed", "not_planned"])
def test_an_issue_closed_as_completed_that_still_fails_gets_one_comment(
    github, issue, say, reason, was_commented
):
    def days_later(days):
        return failing(f"{30 + days}.0.0", latest_date=datetime.now(UTC) + timedelta(days))

    if was_commented:
        say(days_later(-3))
    issue.change(state="closed", state_reason=reason)
    say(days_later(1))  # The fix may not be in this build yet.
    assert len(github.created) == was_commented
    for days in (3, 3, 4):
        say(days_later(days))
    objections = github.created[was_commented:]
    assert ["Closed, but it still fails" in comment.body for comment in objections] == [True] * (
        reason == "completed"
    )
