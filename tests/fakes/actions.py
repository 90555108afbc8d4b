"""Plays a workflow's steps in order, as GitHub Actions does, against the fake GitHub."""

import json
import os
import re
import shutil
import subprocess
import sys
from functools import reduce
from pathlib import Path

import yaml

from tests.bot.deployment import settings_for

WRITES_THE_CACHE = ("schedule", "workflow_dispatch")
FUNCTIONS = {"toJSON": json.dumps, "startsWith": str.startswith, "always": lambda: True}
# The machine is ready, and the product is this checkout.
PROGRAMS = {"sudo": "", "pipx": "", "triage": f'exec "{sys.executable}" -m bot "$@"'}


def evaluate(expression, contexts):
    """Enough of GitHub's expressions for our workflow."""

    def value(path):
        return repr(reduce(lambda at, name: (at or {}).get(name, ""), path[0].split("."), contexts))

    python = re.sub(r"\b(?:github|inputs|vars)(?:\.\w+)+", value, expression)
    return eval(python.replace("&&", "and").replace("||", "or"), dict(FUNCTIONS))


def expand(text, contexts):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], contexts)), text)


class Actions:
    def __init__(self, github, repo, text, folder):
        self.github, self.repo, self.folder = github, repo, folder
        self.workflow = yaml.safe_load(text)
        self.caches, self.runs = {}, 0
        (folder / "bin").mkdir()
        for name, script in PROGRAMS.items():
            (folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / "bin" / name).chmod(0o755)

    def happen(self, action, subject, **fields):
        name, body = self.github.payload(action, subject, **fields)
        if action in self.workflow[True][name]["types"]:  # YAML reads `on` as true.
            self.run(name, json.loads(body))

    def run_the_newest_dispatch(self):
        """In one concurrency group, each waiting run cancels the one that waited before it."""
        file, request = self.github.dispatches[-1]
        self.github.dispatches.clear()
        assert (file, request["ref"]) == ("triage.yml", "refs/heads/main")
        assert request["inputs"].keys() <= self.workflow[True]["workflow_dispatch"]["inputs"].keys()
        self.run("workflow_dispatch", {"sender": {"type": "Bot"}}, request["inputs"])

    def run(self, name, event, inputs=None):
        self.runs += 1
        token, home = f"ghs_of_run_{self.runs}", self.folder / f"run-{self.runs}"
        self.github.tokens[token] = "github-actions[bot]"
        home.mkdir()
        about = {"repository": self.repo, "ref": "refs/heads/main", "run_id": self.runs, "run_attempt": 1}
        contexts = {
            "github": {"event_name": name, "event": event, "token": token, **about},
            "inputs": inputs,
            "vars": {"TRIAGE_PACKAGE": "mlir-triage"},
        }
        for job in self.workflow["jobs"].values():
            for step in job["steps"] if evaluate(job["if"], contexts) else ():
                if "run" in step:
                    self._shell(step, contexts, home)
                elif not step["uses"].startswith("actions/setup-python@"):
                    self._cache(step, contexts, home)

    def _shell(self, step, contexts, home):
        given = {
            name: expand(text, contexts)
            for name, text in (self.workflow["env"] | step.get("env", {})).items()
        }
        settings = yaml.safe_load(given["TRIAGE_SETTINGS"])
        for section in ("github", "builds"):  # These lead to the fakes.
            settings[section] = (settings[section] or {}) | settings_for(self.github)[section]
        environment = {name: value for name, value in os.environ.items() if name != "TRIAGE_DATABASE_URL"}
        environment |= given | {
            "TRIAGE_SETTINGS": yaml.safe_dump(settings),
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "XDG_DATA_HOME": f"{home}/.local/share",
            "RUNNER_TEMP": str(home),
            "GITHUB_API_URL": self.github.url,
            "GITHUB_REPOSITORY": self.repo,
            "GITHUB_WORKFLOW_REF": f"{self.repo}/.github/workflows/triage.yml@refs/heads/main",
        }
        subprocess.run(["bash", "-ec", step["run"]], env=environment, check=True)

    def _cache(self, step, contexts, home):
        path = home / Path(step["with"]["path"]).relative_to("~")
        if step["uses"].startswith("actions/cache/restore@"):
            if keys := [key for key in self.caches if key.startswith(step["with"]["restore-keys"])]:
                shutil.copytree(self.caches[keys[-1]], path)
        elif contexts["github"]["event_name"] in WRITES_THE_CACHE:
            assert step["uses"].startswith("actions/cache/save@")
            self.caches.setdefault(expand(step["with"]["key"], contexts), path)
