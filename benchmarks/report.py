"""Times `triage report` and the dashboard's pages with 10,000 issues and 300,000 runs stored.

python -m benchmarks.report [DATABASE_URL]

An empty database is filled first; the default is a temporary SQLite file.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx2
from sqlalchemy import Engine, func, select

from bot.weekly.week import Week
from db import browse
from db.blobs import pack
from db.engine import connect
from db.schema.results import issues, runs, status_periods, verdicts
from db.scope import Scope
from db.verdicts import save
from reproducers import model
from reproducers.model import Outcome, Reason, Status, Verdict
from tests.bot.weekly.samples import BUILDS, history, signature, thread
from tests.bot.weekly.serving import served

ISSUES, RUNS, WEEKS = 10_000, 300_000, 12
LOG = "input.mlir:3:10: error: failed to legalize operation 'arith.truncf'\n" * 12
PAGES = (
    "/",
    "/?week=last",
    "/?repo=iree-org/iree",
    "/issues",
    "/issues?page=100",
    "/issues?list=fixed",
    "/issues?status=reproduces&class={0.category}&repo=iree-org/iree",
    "/issues?q=matmul",
    "/issue?key=iree-org/iree%231",
    "/signatures",
    "/signature?id={0.id}",
)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        url = sys.argv[1] if sys.argv[1:] else f"sqlite:///{folder}/triage.db"
        engine = connect(url)
        if not _count(engine, issues):
            _fill(engine)
        measure(url)


def measure(url: str) -> None:
    engine = connect(url)
    print(", ".join(f"{_count(engine, t):,} {t.name}" for t in (issues, verdicts, status_periods, runs)))
    print("triage report, whole process (target 2,000 ms)")
    for form in ("markdown", "json", "html"):
        command = [sys.executable, "-m", "bot", "report", "--format", form]
        environment = os.environ | {"TRIAGE_DATABASE_URL": url}
        _time(form, 5, partial(subprocess.run, command, env=environment, check=True, capture_output=True))
    with engine.connect() as connection:
        [commonest] = browse.list_signatures(connection, browse.Filter(Scope()), 0, 1)[1]
    print("Pages over HTTP; none is cached (target 200 ms)")
    with served(engine) as address, httpx2.Client(base_url=address, trust_env=False) as client:
        for page in (each.format(commonest) for each in PAGES):
            _time(page, 15, lambda page=page: client.get(page).raise_for_status())


def _time(name: str, times: int, action: Callable[[], object]) -> None:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        taken.append((time.perf_counter() - start) * 1000)
    print(f"  median {statistics.median(taken):5.0f} ms, worst {max(taken):5.0f} ms  {name}")


def _count(engine: Engine, table) -> int:
    with engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def _fill(engine: Engine) -> None:
    """Half the issues are open. Each was checked again twice, and a fifth of those checks changed it."""
    chance, now = random.Random(0), datetime.now(UTC)
    began = Week.of(now).plus(1 - WEEKS).start
    for number in range(1, ISSUES + 1):
        repo = "llvm/llvm-project" if number % 4 == 0 else "iree-org/iree"
        title = f"{chance.choice(('matmul', 'conv', 'scatter'))} fails to compile for target {number}"
        issue = thread(number, title, repo=repo, filed=began - timedelta(hours=ISSUES - number))
        issue, verdict = replace(issue, is_open=chance.random() < 0.5), _verdict(chance, number)
        for check, part in enumerate(sorted((chance.random() ** 4, chance.random(), chance.random()))):
            verdict = _verdict(chance, number) if chance.random() < 0.2 else verdict
            save(engine, issue, replace(verdict, notes=(f"Check {check}.",)), began + (now - began) * part)
    blob = pack(model.Run(("iree-compile", "input.mlir"), 1, "", LOG, 0.2, 0.2))
    with engine.begin() as connection:
        rows = [
            {"key": f"{chance.getrandbits(256):064x}", "build": BUILDS[n % len(BUILDS)]} for n in range(RUNS)
        ]
        connection.execute(runs.insert().values(created_at=now, run=blob), rows)


def _verdict(chance: random.Random, number: int) -> Verdict:
    if chance.random() < 0.15:
        return Verdict(
            Status.NO_REPRODUCER, "iree", reason=chance.choice((Reason.IR_MISSING, Reason.NO_BUG_REPORT))
        )
    start, length = chance.randrange(20), chance.randrange(1, 25)
    outcomes = ("p" * start + "f" * length).ljust(30, chance.choice("ppppppos"))[:30]
    outcomes = outcomes[:-1] + "f" if chance.random() < 0.05 else outcomes
    kind = chance.randrange(2000)
    verdict = history(outcomes, signature(f"sig-{kind}", f"class-{kind % 12}", f"component-{kind % 9}"))
    twin = model.Duplicate(f"iree-org/iree#{max(1, number - 1)}", "An earlier report", "Same signature.")
    return replace(
        verdict,
        timeline=tuple(
            replace(seen, log="" if seen.outcome is Outcome.PASS else LOG) for seen in verdict.timeline
        ),
        duplicates=(twin,) if chance.random() < 0.1 else (),
        gaps=(BUILDS[3],) if chance.random() < 0.1 else (),
        unknown_syntax=f"old.op{kind % 30}" if verdict.status is Status.INCONCLUSIVE else "",
    )


if __name__ == "__main__":
    main()
