"""Runs `triage serve` and `triage worker` against the fake GitHub, as an operator would."""

import hashlib
import hmac
import json
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import httpx2
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.fakes.github import LOGIN

REPO = "llvm/llvm-project"
SECRET = "It's a Secret to Everybody"


def failing_report(name="add"):
    """Fails on every build of MLIR up to 22, and takes little to run."""
    return f"""\
`mlir-opt --convert-arith-to-spirv` stops on this, in version 22:
```mlir
func.func @{name}(%a: i1, %b: i1) -> i1 {{
  %sum = arith.addi %a, %b : i1
  return %sum : i1
}}
```
```
error: 'spirv.IAdd' op operand #0 must be 8/16/32/64-bit integer or vector of 8/16/32/64-bit integer values, but got 'i1'
```
"""


def lasting_report(name="add"):
    """Will fail on later releases too, since SPIR-V has no such integers."""
    program = failing_report(name).partition("error:")[0].replace("i1", "i128")
    return f"{program}error: failed to legalize operation 'arith.addi'\n```\n"


def settings_for(github, **automation):
    """Nothing in them leads to the real GitHub, and no pause is longer than it must be."""
    return {
        "github": {"api_url": github.url, "seconds_between_writes": 0, "seconds_between_scan_posts": 0},
        "builds": {"nightly_page": f"{github.url}/nightlies", "trunk_page": "", "assertion_manifest": ""},
        "automation": {"repos": [REPO], "post": True, "retry_seconds": 0.2, **automation},
    }


def sign(body, secret=SECRET):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


def until(condition, seconds=300):
    """The limit only keeps a broken run from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


class Process:
    """Each has a token or an App's id of its own, so that the fake can tell who is calling."""

    def __init__(self, deployment, args):
        self.args, self.token = args, f"ghp_{uuid.uuid4().hex}"
        self.app_id = len(deployment.processes) + 1
        self.log_file = deployment.folder / f"{args[0]}-{len(deployment.processes)}.log"
        deployment.github.tokens[self.token] = deployment.login
        config = deployment.config
        if deployment.app_key:
            settings, config = yaml.safe_load(config.read_text()), self.log_file.with_suffix(".yaml")
            settings["github"] |= {"app_id": self.app_id, "app_key_file": str(deployment.app_key)}
            config.write_text(yaml.safe_dump(settings))
        environment = os.environ | {
            "GITHUB_TOKEN": self.token,
            "TRIAGE_GITHUB_API_URL": deployment.github.url,
            "TRIAGE_WEBHOOK_SECRET": SECRET,
            "TRIAGE_DATABASE_URL": deployment.database_url,
            "TRIAGE_CONFIG": str(config),
        }
        with self.log_file.open("w") as log:
            command = [*deployment.wrapper, sys.executable, "-m", "bot", *map(str, args)]
            self.popen = subprocess.Popen(command, env=environment, stderr=log, start_new_session=True)

    def log(self):
        lines = self.log_file.read_text().split("\n")[:-1]
        assert all(line.startswith("{") for line in lines), "\n".join(lines)
        return [json.loads(line) for line in lines]

    def sent(self, call):
        return call.credential == self.token or call.credential.startswith(f"ghs_{self.app_id}_")

    def worker_pids(self):
        started = (entry for entry in self.log() if entry["message"] == "Worker started")
        return [int(entry["worker"].split("-")[-2]) for entry in started]

    def has_started(self):
        """Also true of one that was killed."""
        return self.popen.returncode is not None or "--no-worker" in self.args or self.worker_pids()

    def wait_for(self, message):
        return until(lambda: next((entry for entry in self.log() if entry["message"] == message), None))

    def kill(self):
        """With the worker inside it, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Deployment:
    def __init__(self, github, folder, database_url=None, **automation):
        self.github, self.folder, self.processes = github, folder, []
        self.login, self.app_key, self.wrapper = LOGIN, None, []
        self.database_url = database_url or f"sqlite:///{folder}/triage.db"
        self.config = folder / "config.yaml"
        self.config.write_text(yaml.safe_dump(settings_for(github, **automation)))
        self.http = httpx2.Client(trust_env=False, timeout=60)
        github.repo(REPO)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            if process.popen.returncode is None:
                process.kill()
        self.http.close()

    def start(self, *args):
        self.processes.append(Process(self, args))
        return self.processes[-1]

    def serve(self, *args):
        self.server = self.start("serve", "--port", 0, *args)
        self.url = f"http://127.0.0.1:{self.server.wait_for('Listening')['port']}"
        return self.server

    def post(self, event, body, signature=None):
        headers = {
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": str(uuid.uuid4()),
            "X-Hub-Signature-256": sign(body) if signature is None else signature,
        }
        return self.http.post(f"{self.url}/webhook", content=body, headers=headers)

    def deliver(self, action, subject, **fields):
        return self.post(*self.github.payload(action, subject, **fields))

    def jobs(self):
        """How many are waiting, delayed, running and failed."""
        families = text_string_to_metric_families(self.http.get(f"{self.url}/metrics").text)
        samples = next(family.samples for family in families if family.name == "triage_jobs")
        return {sample.labels["state"]: int(sample.value) for sample in samples}

    def settle(self, seconds=300):
        def is_idle():
            time.sleep(0.2)
            jobs = self.jobs()
            return sum(jobs.values()) == jobs["failed"]

        until(is_idle, seconds)
