"""What is stored once, what a recheck adds, and what pruning keeps."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import LargeBinary, func, select

from bot.weekly.build import build
from bot.weekly.week import Week
from db import downloads, schema, verdicts, what_ifs
from db.pruning import prune
from db.runs import StoredRuns
from db.scope import Scope
from reproducers.model import Post, Run, Translation
from tests.bot.weekly.samples import DURING, WEEK, history, thread

WEIGHTS = random.Random(0).randbytes(2 << 20)
DAY = timedelta(days=1)


def stored_bytes(engine):
    columns = (c for t in schema.metadata.tables.values() for c in t.c if isinstance(c.type, LargeBinary))
    with engine.connect() as connection:
        return sum(connection.scalar(select(func.sum(func.length(column)))) or 0 for column in columns)


def run(key, output=b"", log="error"):
    return Run(("iree-compile", "input.mlir"), 1, "printed\0", log, 0.5, output=output, key=key)


def citing(verdict, key):
    return replace(verdict, timeline=tuple(replace(seen, run_key=key) for seen in verdict.timeline))


def on_nightly(verdict, name):
    *earlier, last = verdict.timeline
    return replace(verdict, latest=name, timeline=(*earlier, replace(last, build=name)))


def test_modules_with_other_code_share_their_weights(engine):
    cache = StoredRuns(engine)
    modules = [
        run(f"night {n}", random.Random(n + 1).randbytes(3001 * n) + WEIGHTS + b"end") for n in range(5)
    ]
    for module in modules:
        cache.put("3.1.0", module)
    assert [cache.get(module.key) for module in modules] == modules
    assert stored_bytes(engine) < 1.2 * len(WEIGHTS)


def test_ir_is_stored_once_for_the_thread_the_what_if_and_the_download(engine):
    ir = WEIGHTS.hex()
    issue = replace(thread(1), posts=(Post(f"It fails:\n```\n{ir}\n```"), Post("Same here.")), patch="+ é")
    verdict = history("pf", upgraded=Translation(ir[:100_000], ()))
    folders = {"3.0.0": {"repro.mlir": b"old " + ir.encode()}, "3.1.0": {"a": b"", "repro.mlir": ir.encode()}}
    verdicts.save(engine, issue, verdict, folders=folders)
    what_ifs.save(engine, issue, verdict)
    prune(engine)

    assert verdicts.load(engine, issue.key) == what_ifs.load(engine, issue.key) == (issue, verdict)
    assert {name: downloads.load(engine, issue.key, name) for name in folders} == folders
    assert stored_bytes(engine) < 1.3 * len(WEIGHTS)


def test_rechecks_that_change_nothing_add_nothing_and_past_weeks_keep_their_story(engine):
    sizes = []
    for night in range(63):
        now, name = DURING + night * DAY, f"3.9.0rc{night:03}"
        verdict = on_nightly(history("pff" if night < 14 else "pfp"), name)
        StoredRuns(engine, "iree-org/iree#1").put(name, run(name, random.Random(night).randbytes(5000)), now)
        verdicts.save(engine, thread(1), citing(verdict, name), now)
        prune(engine, now)
        sizes.append(stored_bytes(engine))
    assert abs(sizes[-1] - sizes[-22]) < 200

    def told(week):
        report = build(engine, week, Scope(), now)
        return next(entry.summary for part in (*report.actions, report.oldest) for entry in part.entries)

    assert "reproduces on IREE 3.9.0rc004" in told(WEEK.plus(1))
    assert "passes on 3.9.0rc018" in told(WEEK.plus(4))
    assert "passes on 3.9.0rc060" in told(Week.of(now).plus(-1))


def test_pruning_keeps_what_is_cited_new_or_in_use(engine):
    cache, now = StoredRuns(engine, "iree-org/iree#1"), datetime.now(UTC)
    for key in ("standing", "what-if", "in use", "superseded", "only shown", "unused"):
        cache.put("3.1.0", run(key, WEIGHTS if key == "unused" else b""), now - 30 * DAY)
    cache.put("3.1.0", run("new"))
    verdicts.save(engine, thread(1), citing(history("pf"), "superseded"), now - 30 * DAY)
    verdicts.save(engine, thread(1), citing(history("pfp"), "standing"), now - 20 * DAY)
    what_ifs.save(engine, thread(1), citing(history("pf"), "what-if"))
    assert cache.get("in use") and cache.peek("only shown")

    assert prune(engine) == 3

    assert all(cache.get(key) == run(key) for key in ("standing", "what-if", "in use", "new"))
    assert stored_bytes(engine) < 10_000


def test_pruning_beside_writers_loses_no_piece(engine):
    cache, old = StoredRuns(engine), datetime.now(UTC) - 30 * DAY

    def write(number):
        cache.put("3.1.0", run(f"old {number}", log=f"log {number}"), old)
        cache.put("3.1.0", run(f"new {number}", log=f"log {number}"))

    with ThreadPoolExecutor(3) as pool:
        writing = [pool.submit(write, number) for number in range(15)]
        while not writing[-1].done():
            prune(engine)
    assert [each.result() or cache.get(f"new {n}").stderr for n, each in enumerate(writing)] == [
        f"log {number}" for number in range(15)
    ]
