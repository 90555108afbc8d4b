import time

import pytest
from msgspec.structs import replace

from bot.github.comments import post_once
from bot.github.threads import read_thread
from bot.github.transport import RateLimited
from reproducers.model import InfrastructureError, InputError
from tests.bot.deployment import REPO
from tests.fakes.github_routes import Answer


def answers(*replies):
    """Gives these in turn, then lets requests through."""
    pending = list(replies)

    def hook(call):
        if pending:
            raise pending.pop(0)

    return hook


def test_thread_holds_only_what_people_reported(github, settings):
    issue = github.add_issue(REPO, "Title", None, author=None)
    github.add_comment(issue, "/triage rerun")
    github.add_comment(issue, "Smaller:\r\n/triage reduce\r\n```\r\n/triage stays\r\n```")
    github.add_comment(issue, "Stale?", "stale[bot]")
    post_once(settings, REPO, issue.number, "note", "From us")
    for index in range(120):
        github.add_comment(issue, f"Reply {index}")
    thread = read_thread(settings, REPO, issue.number)
    assert [post.body for post in thread.posts[:3]] == [
        "",
        "Smaller:\r\n```\r\n/triage stays\r\n```",
        "Reply 0",
    ]
    assert len(thread.posts) == 122


def test_pull_request_of_a_renamed_private_repository(github, settings):
    github.add_issue(REPO, "Fix", "Body", number=11625, patch="diff --git a/é b/é\n")
    github.rename(REPO, "llvm/new")
    github.repo(REPO).private = True
    thread = read_thread(settings, REPO, 11625)
    assert (thread.key, thread.patch) == ("llvm/new#11625", "diff --git a/é b/é\n")
    assert thread.is_pull_request and thread.is_private


def test_transferred_issue_is_read_where_it_went(github, settings):
    github.add_issue(REPO, "Old", "").moved_to = github.add_issue("llvm/circt", "Moved", "", number=7)
    assert read_thread(settings, REPO, 1).key == "llvm/circt#7"


def test_missing_and_deleted_issues_are_the_users_problem(github, settings):
    github.add_issue(REPO, "Gone", "", deleted=True)
    for repo, number, words in [
        (REPO, 1, "was deleted"),
        (REPO, 2, "does not exist"),
        ("a/../b", 1, "owner/name"),
    ]:
        with pytest.raises(InputError, match=words):
            read_thread(settings, repo, number)


def test_anonymous_reading(github, settings, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    github.add_issue(REPO, "Title", "Body")
    assert read_thread(settings, REPO, 1).title == "Title"
    with pytest.raises(InputError, match="GITHUB_TOKEN"):
        post_once(settings, REPO, 1, "note", "Hello")


def test_reads_outlast_brief_trouble(github, settings):
    github.add_issue(REPO, "Title", "Body")
    github.before = answers(Answer(502), Answer(429, "Slow down", {"Retry-After": 0}), Answer(503))
    assert read_thread(settings, REPO, 1).title == "Title"


@pytest.mark.parametrize("replies", [[Answer(500)] * 4, [Answer(401, "Bad credentials")]])
def test_lasting_trouble_is_a_fault(github, settings, replies):
    github.before = answers(*replies)
    with pytest.raises(InfrastructureError):
        read_thread(settings, REPO, 1)


def test_no_request_is_made_until_the_rate_limit_resets(github, settings):
    headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3000}
    github.before = answers(Answer(403, "API rate limit exceeded", headers))
    for _ in range(2):
        with pytest.raises(RateLimited) as raised:
            read_thread(settings, REPO, 1)
    assert raised.value.seconds > 2000
    assert len(github.requests) == 1


def test_app_posts_as_its_installation(github, app_settings):
    issue = github.add_issue(REPO, "Title", "Body")
    assert len({post_once(app_settings, REPO, 1, "note", "Hello") for _ in range(2)}) == 1
    assert [comment.author for comment in issue.comments] == ["triage-app[bot]"]
    assert sum(path.endswith("/access_tokens") for _, path in github.requests) == 1


def test_bad_app_key_is_named(github, settings, tmp_path):
    (tmp_path / "app.pem").write_text("no key")
    app = replace(settings, github=replace(settings.github, app_id=6, app_key_file=str(tmp_path / "app.pem")))
    with pytest.raises(InputError, match="app_key_file"):
        read_thread(app, REPO, 1)
