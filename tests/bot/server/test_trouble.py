"""The service, when its database is down or an issue is a danger to the others."""

import os
import signal
from contextlib import closing

import psycopg
from starlette.testclient import TestClient

from bot.jobs.failures import failed_jobs
from bot.jobs.queue import JobQueue
from bot.server.app import create_app
from db.engine import connect
from tests.bot.chaos import NEVER
from tests.bot.deployment import REPO, SECRET, Deployment, until
from tests.databases import new_postgres_database


def test_every_page_answers_503_while_postgresql_is_down(settings, postgres_server):
    engine = connect(new_postgres_database(postgres_server))
    name = engine.url.database
    with (
        closing(JobQueue(engine, wait_for_database=False)) as queue,
        psycopg.connect(host=postgres_server, user="triage", dbname="postgres", autocommit=True) as server,
    ):
        client = TestClient(create_app(settings, engine, queue, SECRET))
        for is_up, status in ((False, 503), (True, 200)):
            server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {is_up}")
            server.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
            )
            assert [client.get(path).status_code for path in ("/healthz", "/metrics", "/issues")] == [
                status
            ] * 3
    engine.dispose()


def test_an_issue_that_kills_its_worker_fails_alone(github, settings, tmp_path):
    killer, neighbour = (github.add_issue(REPO, "Fix", "Body", name, patch="") for name in ("one", "other"))
    commands = [github.add_comment(issue, "/triage rerun", issue.author) for issue in (killer, neighbour)]
    running = set()

    def kill_whoever_runs_the_killer(call):
        """Only a command that is being carried out reads the diff. The first kill waits for both."""
        if "/pulls/" in call.path:
            running.add(call.path)
            github.wait_until(lambda: len(running) == 2)
        if call.path.endswith(f"/pulls/{killer.number}"):
            apart = [
                entry["pid"]
                for entry in server.log()
                if entry.get("job") == f"command {commands[0].id}" and "pid" in entry
            ]
            os.kill(apart[-1] if apart else server.worker_pids()[-1], signal.SIGKILL)
        elif "/pulls/" in call.path:
            github.wait_until(lambda: len(server.worker_pids()) > 1)

    github.before = kill_whoever_runs_the_killer
    timing = {"poll_seconds": NEVER, "worker_timeout_seconds": 2}
    with Deployment(github, tmp_path, settings.database_url, **timing) as deployment:
        server = deployment.serve()
        server.wait_for("Worker started")
        for command in commands:
            deployment.deliver("created", command)
        until(lambda: "confused" in commands[0].reactions)
        deployment.settle()
        assert len(server.worker_pids()) == 2
    assert commands[1].reactions == ["eyes", "rocket"]
    assert "given up" in killer.comments[-1].body
    assert [(job.key, job.what, "died" in job.error) for job in failed_jobs(settings)] == [
        (f"{REPO}#1", "/triage rerun", True)
    ]
