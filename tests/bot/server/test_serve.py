"""`triage serve` as a whole, with real processes and compilers."""

import os
import signal
import sqlite3
from contextlib import closing
from urllib.parse import quote_plus

import httpx2
import pytest

from bot.server.webhook import MAX_BODY_BYTES, is_signed
from tests.bot import chaos
from tests.bot.deployment import REPO, SECRET, Deployment, failing_report, sign, until
from tests.conftest import CASES
from tests.fakes.github import FakeGitHub


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    quiet = {"poll_seconds": chaos.NEVER, "builds_seconds": chaos.NEVER}
    with FakeGitHub() as github, Deployment(github, folder, **quiet) as deployment:
        deployment.serve().wait_for("Pruned")
        until(lambda: any(path.endswith("/issues/comments") for _, path in github.requests))
        deployment.settle()
        yield deployment


def test_signature_of_githubs_own_example():
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert is_signed(SECRET, b"Hello, World!", f"sha256={digest}")
    assert not is_signed(SECRET, b"Hello, World!", digest)
    assert not is_signed(SECRET, b"Hello, World!", "sha256=é")


def test_refuses_to_start_without_a_secret(triage):
    assert "TRIAGE_WEBHOOK_SECRET" in triage("serve", code=2).stderr


def test_refuses_to_post_without_credentials(triage, monkeypatch):
    monkeypatch.setenv("TRIAGE_WEBHOOK_SECRET", SECRET)
    assert "GITHUB_TOKEN" in triage("serve", "--post", code=2).stderr


def test_signed_delivery_of_a_real_case_ends_in_its_comment(served):
    issue = served.github.add_saved_issue(REPO, CASES / "mlir/odd-width-vector-broke-twice/issue.json")
    before = len(issue.comments)
    assert [served.deliver("opened", issue).status_code for _ in range(2)] == [202, 202]
    served.settle()
    [comment] = issue.comments[before:]
    assert "Fixed" in comment.body.splitlines()[1]
    assert "llvmorg-19.1.7...llvmorg-20.1.8" in comment.body
    assert issue.state == "open"


def test_what_is_refused_does_nothing(served):
    github = served.github
    event, body = github.payload("opened", github.add_issue(REPO, "addi", failing_report()))
    padded = body + b" " * MAX_BODY_BYTES
    foreign = github.add_issue("other/repo", "addi", failing_report())
    requests = len(github.requests)
    assert served.post(event, body, sign(body, "guess")).status_code == 401
    assert served.post(event, body, "").status_code == 401
    assert served.post(event, padded).status_code == 413
    assert served.post(event, iter([padded]), sign(padded)).status_code == 413  # With no stated length.
    assert served.post(event, b"[1").status_code == 400
    assert served.post("ping", b"{}").json() == {"outcome": "ignored"}
    assert served.deliver("opened", foreign).json() == {"outcome": "ignored"}
    served.settle()
    assert len(github.requests) == requests


def test_strangers_command_does_nothing(served):
    issue = served.github.add_issue(REPO, "addi", failing_report())
    writes = len(served.github.writes)
    served.deliver("created", served.github.add_comment(issue, "/triage rerun", "stranger"))
    served.settle()
    assert len(served.github.writes) == writes


def test_form_encoded_delivery(served):
    issue = served.github.add_issue(REPO, "addi", failing_report())
    event, body = served.github.payload("opened", issue)
    served.post(event, f"payload={quote_plus(body)}".encode())
    served.settle()
    assert len(issue.comments) == 1


def test_one_account_leaves_a_slot_to_the_others(served):
    github = served.github
    slow = [github.add_issue(REPO, "Question", "How?", "eager") for _ in range(2)]
    ordinary, started = github.add_issue(REPO, "addi", failing_report(), "patient"), {}

    def hold_the_slow_ones(call):
        if any(call.path.endswith(f"/issues/{issue.number}") for issue in slow):
            started.setdefault(call.path, bool(ordinary.comments))  # A request held for long comes again.
            github.wait_until(lambda: ordinary.comments)

    github.before = hold_the_slow_ones
    for issue in slow:
        served.deliver("opened", issue)
    until(lambda: started)
    served.deliver("opened", ordinary)
    served.settle()
    assert list(started.values()) == [False, True]


def test_a_job_whose_end_was_never_recorded_is_put_back(served):
    """As when the disk fills between a job's last step and the write that marks it done."""
    with closing(sqlite3.connect(served.folder / "triage.db.jobs", timeout=60)) as queue, queue:
        stranded = queue.execute(
            "UPDATE workflow_status SET status = 'PENDING' WHERE workflow_uuid LIKE ?", ["Prune%"]
        )
        assert stranded.rowcount
    served.server.wait_for("Put a stranded job back")
    served.settle()
    assert served.jobs() == {"waiting": 0, "delayed": 0, "running": 0, "failed": 0}


def test_health_metrics_dashboard_and_logs(served):
    served.post("ping", b"{}")
    assert served.http.get(f"{served.url}/healthz").json() == {"status": "ok", "workers": 1}
    assert 'triage_deliveries_total{outcome="ignored"}' in served.http.get(f"{served.url}/metrics").text
    assert served.http.get(served.url).status_code == 200
    assert served.server.wait_for("Listening")["host"] == "127.0.0.1"
    log = served.server.log_file.read_text()
    assert SECRET not in log
    assert served.server.token not in log


def test_worker_is_restarted_and_stops_with_the_server(tmp_path):
    with FakeGitHub() as github, Deployment(github, tmp_path) as deployment:
        server = deployment.serve()
        os.kill(until(server.worker_pids)[0], signal.SIGKILL)
        [second] = until(lambda: server.worker_pids()[1:])
        server.popen.terminate()
        assert server.popen.wait() == 0
        with pytest.raises(ProcessLookupError):
            os.kill(second, 0)
        with pytest.raises(httpx2.ConnectError):
            deployment.jobs()


@pytest.mark.parametrize(
    "workers", [0, pytest.param(3, marks=pytest.mark.slow)], ids=["sqlite", "postgresql"]
)
def test_chaos_loses_and_doubles_nothing(request, tmp_path, workers):
    postgres = request.getfixturevalue("postgres_server") if workers else None
    outcome = chaos.run(tmp_path, postgres, workers, deliveries=32, kills=2, full_seconds=2)
    assert (outcome.lost, outcome.doubled, outcome.failed_jobs) == ([], [], 0)
    assert outcome.trouble["kill -9 in a write"]
    assert outcome.trouble["503 from /healthz on a full disk"]
    assert outcome.trouble["worker that never returned"] == bool(workers)
