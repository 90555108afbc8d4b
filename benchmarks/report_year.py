"""How large the database is after a year of nightly rechecks of 5,000 issues, and how fast its pages are.

    python -m benchmarks.report_year [--samples FILE] [--postgresql URL]

1. Twenty of the measured cases are triaged with the real compilers. `--samples` keeps their runs.
2. Their verdicts, runs and downloads are stored again on each of 365 nights, and pruned daily. No log or
   module of a night equals an earlier one. Every sixth week there is also a release, whose runs stay in
   use, and twice in the year each verdict changes.
3. That database is copied 250 times into one, under other keys and hashes, so that no two copies share
   anything. The larger of its size and 250 times the year's is the result.
4. A program with 10 MB of weights is compiled on two builds, to see what the second adds.
"""

import argparse
import hashlib
import random
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
from sqlalchemy import Engine, select, text

from benchmarks import report, variants
from bot.config import load_settings
from bot.services import Services
from bot.triager import Options, Triager
from db import contents, verdicts
from db.blobs import pack, unpack
from db.engine import connect
from db.pruning import prune
from db.runs import StoredRuns
from db.schema import metadata, results
from reproducers.export.download import folders
from reproducers.model import Finding, Post, Run, Thread, Verdict

ISSUES, SAMPLES, NIGHTS, RELEASE_EVERY, CHANGE_EVERY = 5000, 20, 365, 42, 150
TARGET_MB = 1000
WEIGHTED = """With 3.14.0, `iree-compile --iree-hal-target-backends=llvm-cpu` crashes on this:
```mlir
func.func @f(%x: tensor<2500000xi32>) -> tensor<2500000xi32> {{
  %w = arith.constant dense<"0x{}"> : tensor<2500000xi32>
  %y = arith.addi %x, %w : tensor<2500000xi32>
  return %y : tensor<2500000xi32>
}}
```"""


@dataclass
class Sample:
    thread: Thread
    verdict: Verdict
    folders: dict[str, dict[str, bytes]]
    runs: list[tuple[str, Run]]  # Each with its build.
    older: str  # The build before the latest, whose runs are those that any release needs.


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--samples", type=Path, help="a SQLite file that keeps the real runs")
    parser.add_argument("--postgresql", help="an empty database that takes the 5,000 issues")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        samples = _triaged(connect(f"sqlite:///{args.samples or f'{folder}/samples.db'}"))
        year = connect(f"sqlite:///{folder}/year.db")
        empty, copies = _megabytes(year), ISSUES // len(samples)
        for night in _live(year, samples):
            if night % 91 == 0:
                print(f"After night {night}: {(_megabytes(year) - empty) * copies:,.0f} MB", flush=True)
        url = args.postgresql or f"sqlite:///{folder}/all.db"
        whole = connect(url)
        _multiply(year, whole, copies)
        sizes = (_megabytes(year) - empty) * copies, _megabytes(whole)
        print(f"{ISSUES:,} issues: {sizes[0]:,.0f} MB as aged, {sizes[1]:,.0f} MB as copied (target 1 GB)")
        report.measure(url)
        start = time.perf_counter()
        count = prune(whole, datetime.now(UTC) + timedelta(days=1))
        print(f"A day's pruning: {count:,} runs in {time.perf_counter() - start:.1f} s")
        _weights(connect(f"sqlite:///{folder}/weights.db"))
    return int(max(sizes) > TARGET_MB)


def _triaged(engine: Engine) -> list[Sample]:
    cases = [case for case in variants.measured_cases() if case.is_quick and case.reading]
    triager, samples = Triager(load_settings(None), engine, Options()), []
    for number in range(1, SAMPLES + 1):
        case = cases[(number - 1) * len(cases) // SAMPLES]
        thread = replace(case.thread, path="", repo="iree-org/iree", number=number)
        cache = StoredRuns(engine, thread.key)
        triager.services = Services(triager.settings, cache)
        with triager.judged(thread, Options()) as (verdict, investigation):
            files = folders(investigation)
        query = select(results.runs.c.build, results.runs.c.key).join(results.run_uses)
        with engine.connect() as connection:
            used = connection.execute(query.where(results.run_uses.c.issue == thread.key)).all()
        runs = [(build, cache.get(key)) for build, key in used]
        samples.append(Sample(thread, verdict, files, runs, verdict.timeline[-2:][0].build))
    nightly = sum(build == each.verdict.latest for each in samples for build, _ in each.runs)
    print(
        f"{len(samples)} issues made {sum(len(each.runs) for each in samples)} runs, {nightly} on the latest"
    )
    return samples


def _live(engine: Engine, samples: list[Sample]):
    """Yields each night as it ends."""
    began = datetime.now(UTC) - timedelta(days=NIGHTS)
    needed = [run.key for sample in samples for _, run in sample.runs]
    for sample in samples:
        for build, run in sample.runs:
            StoredRuns(engine, sample.thread.key).put(build, run, began)
    for night in range(1, NIGHTS + 1):
        now = began + timedelta(days=night)
        for sample in samples:
            needed += _recheck(engine, sample, night, now)
        with engine.begin() as connection:  # What reading the older builds' runs from the cache does.
            uses = results.run_uses
            connection.execute(uses.update().where(uses.c.run_key.in_(needed)).values(used_at=now))
        prune(engine, now)
        yield night


def _recheck(engine: Engine, sample: Sample, night: int, now: datetime) -> list[str]:
    """Returns the runs that later rechecks will need too: those of a new release."""
    needed = []
    if night % RELEASE_EVERY == 0:
        sample.verdict, sample.folders, needed = _with_build(
            engine, sample, sample.older, f"90.{night}.0", now
        )
    name, latest = f"99.0.0rc{now:%Y%m%d}", sample.verdict.latest
    verdict, files, _ = _with_build(engine, sample, latest, name, now)
    change = Finding(f"change {night // CHANGE_EVERY}", "Something changed.")
    verdicts.save(engine, sample.thread, replace(verdict, latest=name, findings=(change,)), now, files)
    return needed


def _with_build(engine: Engine, sample: Sample, like: str, name: str, now: datetime):
    """Stores the runs of the build `like` again, as a new build's. Returns the verdict, files and keys."""
    verdict, keys = sample.verdict, {}
    for run in (run for build, run in sample.runs if build == like):
        keys[run.key] = hashlib.sha256(f"{run.key} {name}".encode()).hexdigest()
        stderr, output = run.stderr and run.stderr + name, run.output and run.output + name.encode()
        fresh = replace(run, key=keys[run.key], stderr=stderr, output=output)
        StoredRuns(engine, sample.thread.key).put(name, fresh, now)
    seen = next(seen for seen in verdict.timeline if seen.build == like)
    timeline = (*verdict.timeline, replace(seen, build=name, run_key=keys.get(seen.run_key, "")))
    files = sample.folders | {name: sample.folders.get(like, {})}
    return replace(verdict, timeline=timeline, builds=(*verdict.builds, name)), files, list(keys.values())


def _multiply(year: Engine, whole: Engine, copies: int) -> None:
    with year.connect() as source, whole.begin() as target:
        for table in metadata.sorted_tables:
            rows = source.execute(select(table)).mappings().all()
            for copy in range(copies if rows else 0):
                target.execute(table.insert(), [_copied(table.name, dict(row), copy) for row in rows])


def _copied(table: str, row: dict, copy: int) -> dict:
    def run_key(key: str) -> str:
        return key and f"{key[:-4]}{copy:04}"

    def piece(name: bytes) -> bytes:
        return name[:-2] + copy.to_bytes(2)

    def issue_key(key: str) -> str:
        return f"iree-org/iree#{int(key.partition('#')[2]) + copy * SAMPLES}"

    def verdict(blob: bytes) -> bytes:
        old = unpack(blob, Verdict)
        timeline = tuple(replace(seen, run_key=run_key(seen.run_key)) for seen in old.timeline)
        return pack(replace(old, timeline=timeline))

    def parts(listed: bytes) -> bytes:
        return listed and msgspec.msgpack.encode([[*map(piece, each)] for each in contents.hashes(listed)])

    changes = {
        **dict.fromkeys(("id", "issue_id", "verdict_id"), lambda number: number + copy * 100_000),
        **dict.fromkeys(("parts", "thread_parts", "verdict_parts"), parts),
        "key": issue_key if table == "issues" else run_key,
        "number": lambda number: number + copy * SAMPLES,
        "signature_id": lambda name: name and f"{name}-{copy // 5}",
        "issue": issue_key,
        "run_key": run_key,
        "hash": piece,
        "verdict": verdict,
    }
    return {name: changes[name](value) if name in changes else value for name, value in row.items()}


def _weights(engine: Engine) -> None:
    body = WEIGHTED.format(random.Random(0).randbytes(10_000_000).hex())
    thread = Thread("A crash", (Post(body),), "iree-org/iree", 1)
    triager, before = Triager(load_settings(None), engine, Options()), _megabytes(engine)
    for latest in ("3.13.0", "3.14.0"):
        options = Options(latest, bounds=("3.13.0", latest))
        with triager.judged(thread, options) as (verdict, investigation):
            verdicts.save(engine, thread, verdict, folders=folders(investigation))
        print(f"With 10 MB of weights, up to {latest}: {_megabytes(engine) - before:.2f} MB more")
        before = _megabytes(engine)


def _megabytes(engine: Engine) -> float:
    """With its free pages, which are never given back."""
    query = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with engine.connect() as connection:
        return connection.scalar(text(query[engine.dialect.name])) / 1e6


if __name__ == "__main__":
    sys.exit(main())
