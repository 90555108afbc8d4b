"""The files under deploy/."""

import json
import subprocess

from bot.jobs.events import EVENTS
from tests.conftest import ROOT
from tests.fakes.github_schema import REST, description
from tests.programs import program


def test_actionlint_accepts_the_workflow():
    with program("actionlint", "actionlint") as actionlint:
        done = subprocess.run([actionlint, ROOT / "deploy/triage.yml"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_app_asks_for_the_events_handled_and_for_real_permissions():
    manifest = json.loads((ROOT / "deploy/app-manifest.json").read_text())
    known = description(REST)["components"]["schemas"]["app-permissions"]["properties"]
    assert manifest["default_events"] == list(EVENTS)
    assert all(level in known[name]["enum"] for name, level in manifest["default_permissions"].items())
