import json
import shutil
from datetime import timedelta

import pytest

from bot.github.transport import RateLimited
from bot.scan.mirror import Mirror
from bot.scan.model import Group, Selection, State
from bot.scan.run import Scan
from bot.scan.table import Spool
from bot.triager import Options, Triager
from db import repositories
from db.backlog import Backlog
from db.engine import connect
from reproducers.model import InfrastructureError, Post, Thread
from tests.bot.deployment import REPO, failing_report, lasting_report
from tests.bot.scan.backlog import START, fill
from tests.conftest import CASES
from tests.fakes.github_routes import Answer

FIXED_IN_20 = CASES / "mlir/odd-width-vector-broke-twice/issue.json"


def mirrored(github, settings, database, **selection):
    github.requests.clear()
    mirror = Mirror(settings, database, REPO, Selection(**selection))
    mirror.update()
    return {thread.number: [post.body for post in thread.posts] for thread in mirror.threads()}


def truth(github, keep=lambda issue: True):
    issues = (issue for issue in github.repo(REPO).issues.values() if issue.patch is None and keep(issue))
    return {issue.number: [issue.body, *(comment.body for comment in issue.comments)] for issue in issues}


def test_a_request_for_each_hundred_items_and_then_only_the_changes(github, settings, engine):
    items = fill(github, 250)
    assert mirrored(github, settings, engine) == truth(github)
    assert len(github.requests) <= items / 100 + 6

    talked_about = [issue for issue in github.repo(REPO).issues.values() if issue.comments]
    talked_about[0].change(body="Edited")
    github.add_comment(talked_about[1], "New")
    github.edit_comment(talked_about[2].comments[0], "Edited")
    github.delete_comment(talked_about[3].comments[0])
    assert mirrored(github, settings, engine) == truth(github)
    assert len(github.requests) == 4
    assert mirrored(github, settings, engine) == truth(github)
    assert len(github.requests) == 3


def test_a_repository_that_goes_out_of_sight_loses_nothing(github, settings, engine):
    issue = github.add_issue(REPO, "Question", "How?")
    github.add_comment(issue, "So.")
    mirror = Mirror(settings, engine, REPO, Selection())
    mirror.update()
    Backlog(engine, issue.repo.id).drop_comments(issue.number)
    issue.repo.is_visible = False
    assert [row.group for row in mirror.threads()] == [Group.FAULT]
    assert repositories.has_copy(engine, REPO, issue.number)


@pytest.mark.parametrize("failing_request", [4, 7])
def test_an_interrupted_scan_resumes(github, settings, failing_request):
    items, database = fill(github, 250), connect(settings.database_url)

    def limit(call):
        if len(github.requests) == failing_request:
            raise Answer(401, "Bad credentials")

    github.before = limit
    with pytest.raises(InfrastructureError):
        mirrored(github, settings, database)
    github.before = lambda call: None
    assert mirrored(github, settings, database) == truth(github)
    assert len(github.requests) <= items / 100 + 6 - (failing_request - 3)


def test_more_than_a_page_from_one_second(github, settings):
    for index in range(260):
        github.add_issue(REPO, "T", "B", at=START + timedelta(seconds=index // 130))
    assert mirrored(github, settings, connect(settings.database_url)) == truth(github)


def test_nothing_is_skipped_when_issues_change_meanwhile(github, settings):
    issues = [github.add_issue(REPO, "T", "B", at=START + timedelta(seconds=n // 3)) for n in range(260)]
    github.before = lambda call: issues[len(github.requests)].change()
    assert mirrored(github, settings, connect(settings.database_url)) == truth(github)


def test_filters(github, settings):
    fill(github, 200)
    database, chosen = (
        connect(settings.database_url),
        [i for i in github.repo(REPO).issues.values() if i.comments][:3],
    )
    for issue in chosen:
        issue.labels.append("Crash")
    assert mirrored(github, settings, database, labels=("crash",), state=State.OPEN) == truth(
        github, chosen.__contains__
    )
    assert len(github.requests) <= 9  # Not the comments of the whole repository.
    chosen[0].change(labels=[])
    chosen[1].change(state="closed")
    assert list(mirrored(github, settings, database, labels=("crash",), state=State.OPEN)) == [
        chosen[2].number
    ]
    since, before = START + timedelta(hours=2), START + timedelta(hours=5)
    within = truth(github, lambda issue: since <= issue.created_at < before)
    assert mirrored(github, settings, database, since=since, before=before) == within


def test_the_table_then_a_second_scan_then_posting(github, settings, triage):
    github.add_saved_issue(REPO, FIXED_IN_20)
    twins = [github.add_issue(REPO, "[mlir] addi \x1b[31m", lasting_report()) for _ in range(2)]
    github.add_saved_issue(
        REPO, CASES / "mlir/attachment-only/issue.json"
    ).body = "mlir-opt crashes: Segmentation fault"
    github.add_issue(REPO, "Question", "How do I build?")
    table = triage("scan", f"https://github.com/{REPO}").stdout
    for heading in (
        "Fixed and closable (1)",
        "Still failing (2)",
        "Duplicates (2)",
        "Needs a reproducer (1)",
    ):
        assert heading in table
    assert "Fixed between 19.1.7 and 20.1.8" in table and "\x1b" not in table
    assert not github.writes

    twins[0].change(body=lasting_report("edited"))
    assert triage("scan", REPO, "--json").json["triaged"] == 1
    triage("scan", REPO, "--post")
    assert sorted(comment.issue.number for comment in github.created) == [1, 2, 3]
    github.requests.clear()
    assert triage("scan", REPO, "--json", "--post").json["triaged"] == 0
    assert sum(path.startswith("/repos/") for _, path in github.requests) == 5  # Two check the rights.
    assert triage("scan", REPO, "--json").json["triaged"] == 0


def test_a_folder(settings, triage, tmp_path):
    shutil.copytree(FIXED_IN_20.parent, tmp_path / "nested/case")
    (tmp_path / "REPORT.MD").write_bytes(b"\xef\xbb\xbf" + failing_report().replace("\n", "\r\n").encode())
    (tmp_path / "cut.json").write_text('{"title": "Cut off')
    (tmp_path / "labelled.json").write_text(
        json.dumps({"title": "Q", "body": "How?", "labels": [{"name": "Help"}]})
    )
    result = triage("scan", tmp_path, "--json", "--latest", "20.1.8").json
    assert {row["path"].removeprefix(f"{tmp_path}/"): row["group"] for row in result["issues"]} == {
        "nested/case/issue.json": "fixed and closable",
        "REPORT.MD": "still failing",
        "cut.json": "not triaged",
        "labelled.json": "no bug report",
    }
    assert triage("scan", tmp_path, "--json", "--label", "help").json["counts"]["no bug report"] == 1
    assert "not a folder" in triage("scan", tmp_path, "--post", code=2).stderr
    assert "neither a folder" in triage("scan", tmp_path / "missing", code=2).stderr


def test_one_issues_fault_does_not_lose_the_rest(settings):
    class Unlucky(Triager):
        def triage(self, thread, options):
            if thread.number == 2:
                raise RateLimited(5, signed_in=True)
            return super().triage(thread, options)

    threads = [Thread("Question", (Post("How do I build?"),), REPO, number) for number in (1, 2, 3)]
    with Spool() as rows:
        Scan(Unlucky(settings, connect(settings.database_url), Options())).run(
            threads, rows, lambda row: None
        )
        assert [row.group for row in rows] == [Group.NO_BUG_REPORT, Group.FAULT, Group.NO_BUG_REPORT]
