"""Runs jobs in this process, with the real triager, so that a test can look at each."""

import msgspec

from bot.jobs import dispatch
from bot.jobs.context import Context
from bot.jobs.events import job_for_delivery
from bot.jobs.model import ISSUE_QUEUE, Job
from bot.triager import Options, Triager


class Bench:
    newest_mlir = ""  # The fixture hides newer releases, as if they had not come out yet.

    def __init__(self, github, settings, engine, latest="", **automation):
        settings = msgspec.structs.replace(
            settings, automation=msgspec.structs.replace(settings.automation, **automation)
        )
        self.github, self.engine = github, engine
        self.builds_end_at(latest)
        self.context = Context(
            settings, engine, Triager(settings, engine, Options(online=True, is_unattended=True)), self.submit
        )
        self.seen, self.waiting, self.held, self.most_waiting = set(), [], [], 0

    def submit(self, job):
        """Delayed jobs and those for a GPU are held for the test to look at."""
        if (job.id, job.round) not in self.seen:
            self.seen.add((job.id, job.round))
            (self.held if job.delay_seconds or job.queue.startswith("device") else self.waiting).append(job)
            self.most_waiting = max(self.most_waiting, sum(j.queue == ISSUE_QUEUE for j in self.waiting))

    def drain(self):
        while self.waiting:
            encoded = msgspec.json.encode(self.waiting.pop(0))
            dispatch.attempt(self.context, msgspec.json.decode(encoded, type=Job))

    def release(self):
        self.waiting, self.held = self.held, []
        self.drain()

    def run(self, task):
        self.submit(Job(str(len(self.seen)), task))
        self.drain()

    def deliver(self, action, subject, **fields):
        payload = self.github.payload(action, subject, **fields)
        if job := job_for_delivery(self.context.settings, self.engine, *payload):
            self.submit(job)
        self.drain()
        return job

    def say(self, issue, body, author):
        comment = self.github.add_comment(issue, body, author)
        self.deliver("created", comment)
        return comment

    def builds_end_at(self, latest):
        Bench.newest_mlir = latest
