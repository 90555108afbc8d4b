"""The files under deploy/."""

import json
import subprocess
from datetime import timedelta

from bot.jobs.events import EVENTS
from db import verdicts
from db.engine import connect
from tests.bot.deployment import REPO, lasting_report
from tests.conftest import ROOT
from tests.fakes.actions import Actions
from tests.fakes.github_schema import REST, description
from tests.fakes.github_state import now
from tests.programs import program


def test_actionlint_accepts_the_workflow():
    with program("actionlint", "actionlint") as actionlint:
        done = subprocess.run([actionlint, ROOT / "deploy/triage.yml"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_workflow_loses_no_issue_though_event_runs_cannot_write_the_cache(github, tmp_path):
    text = (
        (ROOT / "deploy/triage.yml")
        .read_text()
        .replace("# labels: {fixed:", "labels: {reproduces:")
        .replace("triage: fixed", "fails")
    )
    actions = Actions(github, REPO, text.replace("# tracking_issue:", "tracking_issue:"), tmp_path)
    old = github.add_issue(REPO, "Question", "How?", at=now() - timedelta(days=400))
    bug = github.add_issue(REPO, "[mlir] addi on i128", lasting_report(), at=now() - timedelta(minutes=20))
    doomed = github.add_issue(REPO, "Question", "How?", at=now() - timedelta(minutes=10))
    for issue in bug, doomed:
        actions.happen("opened", issue)
    old.change(body="How exactly?")
    actions.happen("edited", old, changes={})
    actions.run_the_newest_dispatch()
    assert ["Still reproduces" in comment.body for comment in bug.comments] == [True]
    assert bug.labels == ["fails"]
    actions.happen("created", bug.comments[0])
    assert not github.dispatches

    command = github.add_comment(old, "/triage rerun", "maintainer")
    actions.happen("created", command)
    doomed.deleted = True
    actions.happen("deleted", doomed)
    actions.run_the_newest_dispatch()
    assert command.reactions == ["eyes", "rocket"]

    writes = len(github.writes)
    actions.run("schedule", {})
    assert len(github.writes) == writes
    engine = connect(f"sqlite:///{list(actions.caches.values())[-1]}/triage.db")
    stored = [bool(verdicts.load(engine, f"{REPO}#{issue.number}")) for issue in (old, bug, doomed)]
    assert stored == [True, True, False]


def test_the_app_asks_for_the_events_handled_and_for_real_permissions():
    manifest = json.loads((ROOT / "deploy/app-manifest.json").read_text())
    known = description(REST)["components"]["schemas"]["app-permissions"]["properties"]
    assert manifest["default_events"] == list(EVENTS)
    assert all(level in known[name]["enum"] for name, level in manifest["default_permissions"].items())
