"""Worker processes on the real queue."""

import json
import logging
from contextlib import closing
from datetime import timedelta

from msgspec.structs import replace

from bot.github.commands import Command, Verb
from bot.jobs import queue as job_queue
from bot.jobs.model import Job, RunCommand
from bot.jobs.queue import WAITING, JobQueue
from bot.logs import JsonFormatter
from db.engine import connect
from tests.bot.deployment import REPO
from tests.fakes.github import TOKEN


def test_once_takes_an_actions_event_and_leaves_gpu_jobs_to_gpu_workers(
    github, settings, triage, tmp_path, monkeypatch
):
    github.tokens[TOKEN] = "github-actions[bot]"
    question = github.add_issue(REPO, "Question", "How do I build?")
    plain, on_gpu = (github.add_comment(question, "/triage rerun", "maintainer") for _ in range(2))
    on_gpu.body = "For the GPU"
    name, body = github.payload("created", plain)
    (tmp_path / "event.json").write_bytes(body)
    with closing(JobQueue(connect(settings.database_url))) as queue:
        queue.submit(Job("for the GPU", RunCommand(REPO, 1, on_gpu.id, Command(Verb.RERUN, device="gpu"))))

        triage("worker", "--once", "--event", name, tmp_path / "event.json")
        assert (plain.reactions, on_gpu.reactions) == (["eyes", "rocket"], [])
        assert [job.workflow_id for job in queue.jobs([WAITING])] == ["for the GPU"]
        github.has_push_access = False
        assert "write access" in triage("worker", "--once", "--device", "gpu").stderr
        assert on_gpu.reactions == ["rocket"]
        assert len(github.created) == 1

        queue.tidy()
        assert any(job.workflow_id.startswith("Prune") for job in queue.jobs(["SUCCESS"]))
        monkeypatch.setattr(job_queue, "KEEP_FINISHED", timedelta(0))
        queue.tidy()
        assert not queue.jobs(["SUCCESS"])


def test_logs_hold_no_secret(settings, monkeypatch):
    monkeypatch.setenv("TRIAGE_WEBHOOK_SECRET", 'quote"d')
    formatter = JsonFormatter(replace(settings, database_url="postgresql://bot:hunter2@db/triage"))
    record = logging.makeLogRecord(
        {"msg": f"{TOKEN}\nhunter2 ghs_{'a' * 36}", "levelname": "INFO", "job": 'quote"d'}
    )
    entry = json.loads(formatter.format(record))
    assert (entry["message"], entry["job"]) == ("[secret]\n[secret] [secret]", "[secret]")
