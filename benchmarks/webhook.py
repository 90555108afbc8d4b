"""How long the webhook takes to answer while the worker triages the real cases from an empty database."""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bot.deployment import REPO, Deployment, failing_report, until
from tests.databases import new_postgres_database, running_postgres
from tests.fakes.github import FakeGitHub

CASES = Path(__file__).parent.parent / "tests/cases"


def measure(name, database_url, options):
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeGitHub() as github,
        Deployment(github, Path(folder), database_url, jobs_per_account_hour=1000) as deployment,
    ):
        deployment.serve().wait_for("Worker started")
        until(lambda: any(path.endswith("/issues/comments") for _, path in github.requests))
        # Each is new to the compilers. The issues are made after the first poll, which would take them.
        deployment.settle()
        issues = [
            github.add_issue(REPO, "addi", failing_report(f"f{n}"), f"u{n}")
            for n in range(options.deliveries)
        ]
        payloads = [github.payload("opened", issue) for issue in issues]
        for case in sorted(CASES.glob(f"{options.cases}/issue.json")):
            deployment.deliver("opened", github.add_saved_issue(REPO, case))
        until(lambda: deployment.jobs()["running"])

        def answer_time(index, due):
            """From when it was due, so that a stall counts against those it holds up."""
            assert deployment.post(*payloads[index]).status_code == 202
            return (time.perf_counter() - due) * 1000

        started, futures = time.perf_counter(), []
        with ThreadPoolExecutor(16) as pool:
            for index in range(len(payloads)):
                due = started + index / options.rate
                time.sleep(max(0, due - time.perf_counter()))
                futures.append(pool.submit(answer_time, index, due))
        times, jobs = [future.result() for future in futures], deployment.jobs()
    cuts = statistics.quantiles(times, n=100)
    print(f"{name}: {len(times)} deliveries at {options.rate}/s")
    print(f"  median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f} ms, longest {max(times):.1f} ms")
    print(f"  meanwhile {len(github.created)} comments; jobs at the end: {jobs}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=1000)
    parser.add_argument("--rate", type=int, default=20, help="deliveries a second")
    parser.add_argument("--cases", default="mlir/*", help="a pattern under tests/cases")
    options = parser.parse_args()
    measure("SQLite", None, options)
    with running_postgres() as folder:
        measure("PostgreSQL", new_postgres_database(folder), options)


if __name__ == "__main__":
    main()
