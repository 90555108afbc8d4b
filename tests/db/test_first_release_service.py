"""The database of a service that ran the first release opens whole, and its work goes on.

`first-release` holds dumps of what that release wrote on each engine: a triaged issue with its runs, a
posted report, two jobs that any worker takes, and two that wait for a GPU.
"""

import json
import sqlite3
import time
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import msgspec
import psycopg
from sqlalchemy import create_engine, text

from bot.jobs.queue import FAILED, WAITING, JobQueue
from bot.weekly.html import to_html
from bot.weekly.model import WeeklyReport
from db import reports, verdicts
from db.blobs import unpack
from db.engine import connect
from db.pruning import prune
from db.runs import StoredRuns
from tests.bot.deployment import REPO, Deployment
from tests.bot.weekly.serving import served
from tests.db.test_first_release import holds
from tests.fakes.github import FakeGitHub

DUMPS = Path(__file__).with_name("first-release")
KEY = f"{REPO}#1"
# A worker forgets finished jobs that were made over a week ago.
RENEW_JOBS = "UPDATE {} SET created_at = {:.0f};"


def restore(url):
    """Returns the thread, the verdict and the report, as the first release stored them."""
    if url.startswith("sqlite"):
        for dump, suffix in (("sqlite.sql", ""), ("sqlite-jobs.sql", ".jobs")):
            with closing(sqlite3.connect(url.removeprefix("sqlite:///") + suffix)) as connection:
                renewal = RENEW_JOBS.format("workflow_status", 1000 * time.time()) if suffix else ""
                connection.executescript((DUMPS / dump).read_text() + renewal)
    else:
        with psycopg.connect(url) as connection:
            connection.execute((DUMPS / "postgresql.sql").read_text())
            connection.execute(RENEW_JOBS.format("dbos.workflow_status", 1000 * time.time()))
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect() as connection:
        row = connection.execute(text("SELECT thread, verdict, report FROM threads, verdicts, reports")).one()
    engine.dispose()
    return [json.loads(zlib.decompress(blob)) for blob in row]


def test_its_results_report_and_pending_jobs_survive_the_upgrade(database_url, tmp_path):
    stored = restore(database_url)
    engine = connect(database_url)
    prune(engine, datetime(2100, 1, 1, tzinfo=UTC))

    thread, verdict = verdicts.load(engine, KEY)
    publication = reports.first_posted(engine, "2027-W01")
    report = unpack(publication.report, WeeklyReport)
    assert holds(json.loads(msgspec.json.encode([thread, verdict, report])), stored)
    assert thread.title in publication.markdown and thread.title in to_html(report)
    logs = [StoredRuns(engine).peek(seen.run_key) for seen in verdict.timeline]
    assert all(logs) and "spirv.IAdd" in logs[-1].stderr
    with served(engine) as address, httpx2.Client(base_url=address, trust_env=False) as client:
        assert "mlir-opt repro.mlir --convert-arith-to-spirv" in client.get("/issue?key=1").text
        assert "spirv.IAdd" in client.get("/log?key=1&build=22.1.8").text

    with FakeGitHub() as github, Deployment(github, tmp_path, database_url, post=False) as deployment:
        github.add_issue(REPO, thread.title, "Withdrawn.").change(state="closed")
        for title in ("Weekly triage", "Filed before the upgrade"):
            github.add_issue(REPO, title, "How do I build?")
        assert deployment.start("worker", "--once").popen.wait() == 0
    assert not verdicts.load(engine, KEY)[0].is_open
    assert verdicts.load(engine, f"{REPO}#3")[0].title == "Filed before the upgrade"
    with closing(JobQueue(engine)) as queue:
        assert {"new issue round 1", "closed"} <= {job.workflow_id for job in queue.jobs(["SUCCESS"])}
        assert {"for the GPU", "recheck on the GPU"} <= {job.workflow_id for job in queue.jobs([WAITING])}
        assert not queue.jobs(FAILED)
    engine.dispose()
