"""Deliveries with repeats and reordering, while GitHub fails and processes are killed.

The poll is held back, so a job that the queue loses stays lost and is counted.
"""

import random
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

import httpx

from bot.config import load_settings
from bot.github.comment_state import VERDICT_MARKER
from bot.jobs.events import job_for_delivery
from bot.jobs.queue import JobQueue
from db.engine import connect
from tests.bot.deployment import REPO, Deployment, failing_report, until
from tests.fakes.github import FakeGitHub
from tests.fakes.github_routes import Answer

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
    def __init__(self, deployment, workers, seed):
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
        roll = self.fate.random()
        if roll < 0.04:
            self.fail("5xx", Answer(self.fate.choice([500, 502, 503])))
        if roll < 0.043:
            self.fail("rate limit", Answer(self.fate.choice([403, 429]), "Slow down", {"Retry-After": 1}))
        if roll < 0.045:
            headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time())}
            self.fail("rate limit", Answer(403, "API rate limit exceeded", headers))

    def after_request(self, call):
        """The worst moment for either: GitHub has acted, and the caller does not know."""
        if call.verb == "GET":
            return
        caller = next(process for process in self.deployment.processes if process.token == call.credential)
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
        if roll < 0.85:
            return self.github.payload("created", self.github.add_comment(issue, "Me too.", f"fan{roll}"))
        self.commands.append(self.github.add_comment(issue, "/triage rerun", "maintainer"))
        return self.github.payload("created", self.commands[-1])

    def deliver(self, payload):
        """Until it is acknowledged: from then on it must not be lost."""
        while True:
            self.restart_the_dead()
            try:
                assert self.deployment.post(*payload).status_code == 202
                self.acknowledged.add(payload)
                return
            except httpx.TransportError:
                time.sleep(0.05)

    def crash(self, index):
        """Mostly a worker in the middle of a write; every fourth time, or if none comes, the server."""
        with self.github.lock:
            self.kills_due += 1
            if index % 4 == 3:
                self.kill(self.deployment.server, "kill -9 of the server")
        deadline = time.monotonic() + 15
        until(lambda: not self.kills_due or time.monotonic() > deadline)
        with self.github.lock:
            if self.kills_due:
                self.kill(self.deployment.server, "kill -9 of the server")

    def play(self, deliveries, kills):
        crash_after = {(index + 1) * deliveries // kills - 1: index for index in range(kills)}
        sent, size = 0, -(-deliveries // (kills * 2))
        while sent < deliveries:
            if sent >= deliveries // 2 and self.github.repo(REPO).name == REPO:
                self.github.rename(REPO, NEW_NAME)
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
        settings, engine = load_settings(self.deployment.config), connect(self.deployment.database_url)
        wanted = {job_for_delivery(settings, engine, *payload).id for payload in self.acknowledged}
        with closing(JobQueue(engine)) as queue:
            finished = {job.workflow_id for job in queue.jobs(["SUCCESS"])}
        engine.dispose()
        entries = [entry for process in self.deployment.processes for entry in process.log()]
        return [*(wanted - finished), *(e["job"] for e in entries if e["message"].startswith("Dropped"))]

    def outcome(self, sent):
        made = Counter(
            (comment.issue.number, comment.body.partition("{")[0]) for comment in self.github.created
        )
        stale = [
            f"#{issue.number}"
            for issue, name in self.expected.items()
            if not any(c.body.startswith(VERDICT_MARKER) and f"@{name}(" in c.body for c in issue.comments)
        ]
        undone = [f"command {comment.id}" for comment in self.commands if "rocket" not in comment.reactions]
        doubled = [key for key, count in made.items() if count > 1]
        lost = stale + undone + self.unfinished_jobs()
        failed = self.deployment.jobs()["failed"]
        return Outcome(sent, len(self.expected), len(self.commands), self.trouble, lost, doubled, failed)


def run(folder, database_url, workers, deliveries, kills, seed=1):
    """With no `workers`, the one inside `triage serve` does the work."""
    timing = {"poll_seconds": NEVER, "builds_seconds": NEVER, "worker_timeout_seconds": 3}
    with FakeGitHub() as github, Deployment(github, folder, database_url, **timing) as deployment:
        return Chaos(deployment, workers, seed).play(deliveries, kills)
