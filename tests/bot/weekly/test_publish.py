import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bot.config import GitHubSettings, ReportSettings, Settings
from bot.weekly.publish import publish, publish_due
from db import reports
from db.verdicts import make_private, save
from reproducers.model import Duplicate, InfrastructureError, InputError
from tests.bot.weekly.samples import AFTER, BEFORE, DURING, WEEK, history, thread
from tests.fakes.github import TOKEN, FakeGitHub
from tests.fakes.github_routes import Answer


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with FakeGitHub() as fake:
        yield fake


@pytest.fixture
def tracking(github):
    return github.add_issue("home/repo", "Weekly reports", "", number=7)


def settings_for(github, tracking_issue="home/repo#7"):
    return Settings(
        github=GitHubSettings(api_url=github.url, seconds_between_writes=0),
        report=ReportSettings(tracking_issue=tracking_issue),
    )


def posted(tracking):
    return [re.search(r"## Triage report (.*)", comment.body)[1] for comment in tracking.comments]


def refuse_posts(call):
    if call.verb == "POST":
        raise Answer(502, "Bad Gateway")


def test_each_week_is_posted_once_also_after_downtime(engine, github, tracking):
    save(engine, thread(1), history("pf"), BEFORE)
    for now in (AFTER, AFTER + timedelta(hours=1), AFTER + timedelta(weeks=3), AFTER):
        publish_due(settings_for(github), engine, now)
    assert posted(tracking) == ["2025-W10", "2025-W11", "2025-W12", "2025-W13"]


def test_downtime_before_the_first_report_loses_no_week(engine, github, tracking):
    save(engine, thread(1), history("pf"), DURING)
    publish_due(settings_for(github), engine, DURING)
    assert not github.requests

    publish_due(settings_for(github), engine, AFTER + timedelta(weeks=1))
    assert posted(tracking) == ["2025-W10", "2025-W11"]


def test_workers_that_race_post_once(engine, github, tracking):
    save(engine, thread(1), history("pf"), DURING)
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: publish_due(settings_for(github), engine, AFTER), range(4)))
    assert len(github.created) == 1


def test_a_post_whose_reply_was_lost_is_not_repeated_and_is_kept_as_sent(engine, github, tracking):
    save(engine, thread(1, "Old title"), history("pf"), DURING)
    github.after = refuse_posts
    with pytest.raises(InfrastructureError):
        publish_due(settings_for(github), engine, AFTER)

    save(engine, thread(1, "New title"), history("pfp"), AFTER)
    publish_due(settings_for(github), engine, AFTER)

    [comment] = github.created
    kept = reports.first_posted(engine, "2025-W10")
    assert kept.url == comment.html_url
    assert "Old title" in kept.markdown
    assert kept.markdown.strip() in comment.body


def test_posting_by_hand_neither_doubles_nor_displaces_the_weekly_post(engine, github, tracking):
    save(engine, thread(1), history("pf"), DURING)
    by_url = settings_for(github, "https://github.com/Home/Repo/issues/7")
    for now in (DURING + timedelta(hours=1), DURING + timedelta(hours=2), AFTER, AFTER):
        publish(by_url, engine, WEEK, now)
    publish_due(settings_for(github), engine, AFTER)
    assert posted(tracking) == ["2025-W10 so far", "2025-W10"]


def test_private_issues_go_only_to_their_own_repository(engine, github, tracking):
    twin = Duplicate("secret/plans#2", "Secret chip", "Same signature.")
    save(engine, thread(1, "Public bug"), history("pf", duplicates=(twin,)), DURING)
    save(engine, thread(2, "Secret chip", repo="secret/plans", is_private=True), history("pf"), DURING)
    save(engine, thread(3, "Our own bug", repo="Home/repo", is_private=True), history("pf"), DURING)
    save(engine, thread(0, "Secret notes", repo="", path="secret.md"), history("pf"), DURING)

    publish_due(settings_for(github), engine, AFTER)

    [comment] = tracking.comments
    assert "secret" not in comment.body.lower()
    assert all(words in comment.body for words in ("Public bug", "Our own bug", "2 issues"))


def test_a_repository_that_turns_private_before_a_retry_is_left_out(engine, github, tracking):
    save(engine, thread(1), history("pf"), DURING)
    save(engine, thread(2, repo="secret/plans"), history("pf"), DURING)
    github.before = refuse_posts
    with pytest.raises(InfrastructureError):
        publish_due(settings_for(github), engine, AFTER)

    github.before = lambda call: None
    make_private(engine, "secret/plans")
    publish_due(settings_for(github), engine, AFTER)

    assert "secret" not in tracking.comments[0].body


def test_nothing_is_posted_without_a_tracking_issue(engine, github):
    save(engine, thread(1), history("pf"), DURING)
    publish_due(settings_for(github, ""), engine, AFTER)
    for written in ("", "#7", "home/repo"):
        with pytest.raises(InputError, match=r"report\.tracking_issue"):
            publish(settings_for(github, written), engine, WEEK, AFTER)
    assert not github.requests
