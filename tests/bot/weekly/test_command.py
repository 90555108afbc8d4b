import os

import pytest

from db.engine import connect
from db.verdicts import save
from tests.bot.weekly.samples import DURING, history, thread
from tests.fakes.github import FakeGitHub


@pytest.fixture
def engine():
    """The database that the command opens."""
    return connect(os.environ["TRIAGE_DATABASE_URL"])


def test_the_current_week_as_json_and_as_a_page(engine, triage, tmp_path):
    save(engine, thread(1, "Matmul crashes"), history("pf"))
    save(engine, thread(2, "Secret", repo="secret/plans", is_private=True), history("fp"))

    built = triage("report", "--week", "current", "--json").json
    triage("report", "--week", "current", "--public", "--out", tmp_path / "report.HTML")

    statuses = {count["name"]: count["now"] for count in built["statuses"] if count["now"]}
    assert statuses == {"reproduces": 1, "fixed": 1}
    page = (tmp_path / "report.HTML").read_text()
    assert all(part in page for part in ("<!doctype html>", "<svg", "Matmul crashes"))
    assert "secret" not in page.lower()


def test_a_week_before_any_verdict_points_to_the_current_one(engine, triage):
    save(engine, thread(1), history("pf"))
    result = triage("report")
    assert len(result.stdout.splitlines()) == 3
    assert "--week current" in result.stderr


def test_a_published_report_is_shown_as_it_was_published(engine, triage, tmp_path):
    save(engine, thread(1, "Old title"), history("pf"), DURING)
    config, report = tmp_path / "config.yaml", ("report", "--week", "2025-W10")
    config.write_text("report: {tracking_issue: 'iree-org/iree#7'}")
    with FakeGitHub() as github:
        tracking = github.add_issue("iree-org/iree", "Weekly reports", "", number=7)
        published = triage(*report, "--post", "--config", config, env=os.environ | github.environment).stdout
    save(engine, thread(1, "New title"), history("pfp"))

    assert "Old title" in published
    assert published.strip() in tracking.comments[0].body
    assert triage(*report).stdout == published
    assert "New title" in triage(*report, "--fresh").stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--week", "yesterday"), "is not a week"),
        (("--json", "--format", "html"), "contradicts"),
        (("--post", "--repo", "a/b"), "does not take"),
    ],
)
def test_wrong_usage(triage, args, message):
    result = triage("report", *args, code=2)
    assert not result.stdout
    assert message in result.stderr
