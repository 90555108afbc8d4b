"""Deliveries with repeats and reordering, while GitHub fails, the disk fills and processes are killed.

The poll is held back, so a job that the queue loses stays lost and is counted.
"""

import random
import re
import shutil
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass

import httpx2

from bot.config import load_settings
from bot.github.comment_state import VERDICT_MARKER
from bot.jobs.events import job_for_delivery
from bot.jobs.queue import JobQueue
from db import verdicts
from db.engine import connect
from tests.bot.deployment import REPO, Deployment, failing_report, until
from tests.disks import postgres_on_a_small_disk, small_disk
from tests.fakes.github import FakeGitHub
from tests.fakes.github_routes import LONGEST_DIFF, Answer, rate_limited, spammed

NEW_NAME = "llvm/renamed"
NEVER = 1e9


@dataclass
class Outcome:
    deliveries: int
    issues: int
    commands: int
    trouble: Counter
    lost: list
    doubled: list
    failed_jobs: int


class Chaos:
    def __init__(self, deployment, disk, workers, seed):
        self.disk, self.removed, self.too_large = disk, [], []
        self.held = None  # Or the requests that wait for the disk to fill.
        self.deployment, self.github = deployment, deployment.github
        self.random, self.fate = random.Random(seed), random.Random(seed + 1)
        self.expected, self.commands, self.trouble = {}, [], Counter()
        self.kills_due, self.dead, self.acknowledged = 0, [], set()
        self.github.repo(REPO).roles["maintainer"] = "maintain"
        deployment.serve(*["--no-worker"] * bool(workers))
        for _ in range(workers):
            deployment.start("worker")
        self.spare_worker = workers > 1
        until(lambda: any(path.endswith("/issues/comments") for _, path in self.github.requests))
        self.github.before, self.github.after = self.before_request, self.after_request

    def before_request(self, call):
        if self.held is not None:
            self.held.append(call)
            self.github.wait_until(lambda: self.held is None)
        roll = self.fate.random()
        if roll < 0.04:
            self.fail("5xx", Answer(self.fate.choice([500, 502, 503])))
        if roll < 0.043:
            self.fail("rate limit", Answer(self.fate.choice([403, 429]), "Slow down", {"Retry-After": 1}))
        if roll < 0.045:
            self.fail("rate limit", rate_limited(time.time()))
        if roll < 0.15 and call.verb == "POST" and call.path.endswith("/comments"):
            self.fail("422 spammed", spammed())

    def after_request(self, call):
        """The worst moment for either: GitHub has acted, and the caller does not know."""
        if call.verb == "GET" or call.app_id:
            return
        caller = next(process for process in self.deployment.processes if process.sent(call))
        if self.kills_due and caller.popen.returncode is None:
            self.kill(caller, "kill -9 in a write")
        elif self.fate.random() < 0.15:
            self.fail("5xx after the write took effect", Answer(502))

    def fail(self, kind, answer):
        self.trouble[kind] += 1
        raise answer

    def kill(self, process, kind):
        process.kill()
        self.kills_due -= 1
        self.trouble[kind] += 1
        self.dead.append(process)

    def restart_the_dead(self):
        while self.dead:
            process = self.dead.pop()
            if process.args[0] == "serve":
                self.deployment.serve(*process.args[3:])
            elif self.spare_worker:
                self.spare_worker = False
                self.trouble["worker that never returned"] += 1
            else:
                self.deployment.start(*process.args)

    def event(self):
        roll, name = self.random.random(), f"variant{self.random.randrange(4)}"
        if roll < 0.35 or not self.expected:
            issue = self.github.add_issue(
                REPO, "[mlir] addi on i1", failing_report(name), f"user{len(self.expected)}"
            )
            self.expected[issue] = name
            return self.github.payload("opened", issue)
        issue = self.random.choice(list(self.expected))
        if roll < 0.6:
            # Two edits in one second could give the same bytes, which GitHub's ids and counters rule out.
            issue.change(body=failing_report(name), title=f"[mlir] addi on i1 ({roll})")
            self.expected[issue] = name
            return self.github.payload("edited", issue)
        if roll < 0.63:
            return self.remove(issue)
        if roll < 0.65:
            pull = self.github.add_issue(REPO, "Integrate", "", "author", patch="+\n" * (LONGEST_DIFF + 1))
            self.too_large.append(self.command(pull))
            self.trouble["406 on a diff"] += 1
            return self.github.payload("created", self.too_large[-1])
        if roll < 0.68:
            self.trouble["a stranger's /triage ignore"] += 1
            return self.github.payload(
                "created", self.github.add_comment(issue, "/triage ignore", "stranger")
            )
        if roll < 0.85:
            return self.github.payload("created", self.github.add_comment(issue, "Me too.", f"fan{roll}"))
        self.commands.append(self.command(issue))
        return self.github.payload("created", self.commands[-1])

    def command(self, issue):
        author = "maintainer" if self.github.has_push_access else issue.author
        return self.github.add_comment(issue, "/triage rerun", author)

    def remove(self, issue):
        del self.expected[issue]
        self.removed.append(issue)
        self.trouble["issue deleted, or moved out of sight"] += 1
        if len(self.removed) % 2:
            issue.deleted = True
            return self.github.payload("deleted", issue)
        new = self.github.add_issue("llvm/secret", issue.title, issue.body)
        new.repo.is_visible, issue.moved_to = False, new
        changes = {"new_issue": new.json(), "new_repository": new.repo.json()}
        return self.github.payload("transferred", issue, changes=changes)

    def fill_the_disk(self, seconds):
        """While jobs run and deliveries go on. Those that are refused are delivered again afterwards."""
        self.restart_the_dead()
        until(lambda: all(process.has_started() for process in self.deployment.processes))
        payloads, health = [self.event() for _ in range(4)], f"{self.deployment.url}/healthz"
        self.held = []
        for payload in payloads:
            self.deliver(payload)
        until(lambda: self.held)
        with self.disk.full():
            self.held = None
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                payloads.append(self.event())
                if self.deployment.post(*payloads[-1]).status_code == 202:
                    self.acknowledged.add(payloads[-1])
                else:
                    self.trouble["delivery refused on a full disk"] += 1
                self.trouble["503 from /healthz on a full disk"] += (
                    self.deployment.http.get(health).status_code == 503
                )
                time.sleep(0.5)
        assert self.deployment.http.get(health).status_code == 200
        for payload in payloads:
            if payload not in self.acknowledged:
                self.deliver(payload)

    def deliver(self, payload):
        """Until it is acknowledged: from then on it must not be lost."""
        while True:
            self.restart_the_dead()
            try:
                assert self.deployment.post(*payload).status_code == 202
                self.acknowledged.add(payload)
                return
            except httpx2.TransportError:
                time.sleep(0.05)

    def crash(self, index):
        """Mostly a worker in the middle of a write; every fourth time, or if none comes, the server."""
        with self.github.lock:
            self.kills_due += 1
            if index % 4 == 3:
                self.kill(self.deployment.server, "kill -9 of the server")
        deadline = time.monotonic() + (15 if index else 45)  # The first triage finds no run stored.
        until(lambda: not self.kills_due or time.monotonic() > deadline)
        with self.github.lock:
            if self.kills_due:
                self.kill(self.deployment.server, "kill -9 of the server")

    def play(self, deliveries, kills, full_seconds):
        crash_after = {(index + 1) * deliveries // kills - 1: index for index in range(kills)}
        sent, size = 0, -(-deliveries // (kills * 2))
        while sent < deliveries:
            if sent >= deliveries // 2 and self.github.repo(REPO).name == REPO:
                self.github.rename(REPO, NEW_NAME)
                self.fill_the_disk(full_seconds)
                if self.deployment.app_key:
                    self.github.install_app(78)
                    self.trouble["App installed again"] += 1
            count = min(size, deliveries - sent)
            batch = [self.event() for _ in range(count - count // 4)]
            batch += self.random.choices(batch, k=count // 4)
            self.random.shuffle(batch)
            for payload in batch:
                self.deliver(payload)
                if sent in crash_after:
                    self.crash(crash_after[sent])
                sent += 1
        self.restart_the_dead()
        self.deployment.settle(1200)
        return self.outcome(sent)

    def unfinished_jobs(self):
        """A later job on the same issue would hide a lost one from the comments, so the queue is asked too."""
        url = self.deployment.database_url
        if url.startswith("sqlite"):  # SQLite cannot open a file in another namespace.
            url = f"sqlite:///{shutil.copytree(self.disk.from_outside, self.deployment.folder / 'copy')}/triage.db"
        settings, engine = load_settings(self.deployment.config), connect(url)
        wanted = {job_for_delivery(settings, engine, *payload).id for payload in self.acknowledged}
        with closing(JobQueue(engine)) as queue:
            finished = {job.workflow_id for job in queue.jobs(["SUCCESS"])}
        kept = [
            f"removed #{i.number}" for i in self.removed if verdicts.load(engine, f"{NEW_NAME}#{i.number}")
        ]
        engine.dispose()
        entries = [entry for process in self.deployment.processes for entry in process.log()]
        # A job on a removed issue is rightly dropped.
        dropped = [
            e["job"] for e in entries if re.match("Dropped: (?!GitHub answered 4(04|10))", e["message"])
        ]
        return [*(wanted - finished), *dropped, *kept]

    def outcome(self, sent):
        made = Counter(
            (comment.issue.number, comment.body.partition("{")[0]) for comment in self.github.created
        )
        stale = [
            f"#{issue.number}"
            for issue, name in self.expected.items()
            if not any(c.body.startswith(VERDICT_MARKER) and f"@{name}(" in c.body for c in issue.comments)
        ]
        due = [(c, "rocket") for c in self.commands if c.issue in self.expected]
        due += [(c, "confused") for c in self.too_large]
        undone = [f"command {comment.id}" for comment, reaction in due if reaction not in comment.reactions]
        doubled = [key for key, count in made.items() if count > 1]
        lost = stale + undone + self.unfinished_jobs()
        failed = self.deployment.jobs()["failed"]
        return Outcome(sent, len(self.expected), len(self.commands), self.trouble, lost, doubled, failed)


def run(folder, postgres, workers, deliveries, kills, full_seconds, seed=1):
    """With no `workers`, the one inside `triage serve` does the work.

    On the server `postgres`, the bot is an App. On SQLite, it has an installation's token without push access.
    """
    timing = {"poll_seconds": NEVER, "builds_seconds": NEVER, "worker_timeout_seconds": 3}
    megabytes = 40 + deliveries // 5
    with FakeGitHub() as github, ExitStack() as stack:
        if postgres:
            disk, url = stack.enter_context(postgres_on_a_small_disk(postgres, megabytes))
        else:
            disk = stack.enter_context(small_disk(megabytes))
            url = f"sqlite:///{disk.folder}/triage.db"
        deployment = stack.enter_context(
            Deployment(github, folder, url, jobs_per_account_hour=1000, **timing)
        )
        if postgres:
            deployment.app_key = folder / "app.pem"
            github.register_app(deployment.app_key)
        else:
            deployment.login, deployment.wrapper, github.has_push_access = "some-app[bot]", disk.enter, False
        return Chaos(deployment, disk, workers, seed).play(deliveries, kills, full_seconds)
