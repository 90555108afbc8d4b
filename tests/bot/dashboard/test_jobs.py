from contextlib import closing

import httpx2

from bot.jobs.dispatch import FAULT_TRIES
from bot.jobs.model import Job, Refresh
from bot.jobs.queue import JobQueue
from db.engine import connect
from db.verdicts import save
from tests.bot.deployment import REPO, Deployment
from tests.bot.weekly.samples import history, thread
from tests.bot.weekly.serving import served
from tests.fakes.github import FakeGitHub
from tests.fakes.github_routes import Answer


def test_failed_jobs_are_listed_with_errors_and_private_names_only_for_the_password(tmp_path, monkeypatch):
    def broken(call):
        if "/issues/7" in call.path:
            raise Answer(401, "Bad credentials")

    monkeypatch.setenv("TRIAGE_DASHBOARD_PASSWORD", "open sesame")
    url = f"sqlite:///{tmp_path}/triage.db"
    engine = connect(url)
    with closing(JobQueue(engine)) as queue:
        queue.submit(Job("last try", Refresh(REPO, 7), failures=FAULT_TRIES - 1))
    with FakeGitHub() as github, Deployment(github, tmp_path, url) as deployment:
        github.before = broken
        assert deployment.start("worker", "--once").popen.wait() == 0

    with served(engine) as address, httpx2.Client(base_url=address, trust_env=False) as client:

        def shown(**options):
            text = client.get("/jobs", **options).raise_for_status().text
            return f"{REPO}#7" in text, "Bad credentials" in text

        assert (shown(), shown(auth=("me", "open sesame"))) == ((False, False), (True, True))
        save(engine, thread(1, repo=REPO), history("pf"))
        assert shown() == (True, False)
