"""`triage compare` between pairs of releases, against the measured timelines and the tools' own time.

    python -m benchmarks.compare [--pairs N] [--seed N] [--scanned DATABASE]

Each pair starts from the database of a scan of tests/cases, less the stored runs of its two builds.
Exits 1 if any claim is false.
"""

import argparse
import ctypes
import json
import os
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.pip_bisect import RELEASES
from benchmarks.score import order
from db.blobs import unpack
from reproducers.builds.runner import CORES
from reproducers.extract.files import read_file
from reproducers.model import Run

CASES = Path(__file__).parent.parent / "tests/cases"
MLIR_RELEASES = ["14.0.6", "15.0.6", "16.0.6", "17.0.6", "19.1.7", "20.1.8", "21.1.8", "22.1.8"]
CHANGES = {("pass", "fail"): "broken", ("fail", "pass"): "fixed"}
PR_SET_CHILD_SUBREAPER = 36


def outcome(truth: dict, version: str) -> str | None:
    """`pass` or `fail` where the measured timeline prints what it prints at an end of a measured range."""

    def printed(name: str) -> str | None:
        for line in truth["timeline"]:
            builds, _, text = line.partition(": ")
            ends = [order(end, truth["toolchain"]) for end in builds.split("..")]
            if " " not in builds and ends[0] <= order(name, truth["toolchain"]) <= ends[-1]:
                return text.strip()
        return None

    introduced, fixed = truth["introduced"] or [], truth["fixed"] or []
    releases = RELEASES if truth["toolchain"] == "iree" else MLIR_RELEASES
    unbounded = {"reproduces": releases[-1:], "changed": releases[:1]}.get(truth["status"], [])
    failing = [printed(name) for name in (*introduced[1:], *fixed[:1], *unbounded)]
    passing = [printed(name) for name in (*introduced[:1], *fixed[1:])]
    text = printed(version) or ""
    is_failing = text in failing or bool(truth.get("message") and truth["message"] in text)
    return "fail" if is_failing else "pass" if text in passing else None


def grade(said: dict, truths: dict[str, dict]) -> Counter[str]:
    """A build that the timeline shows doing something else, such as refusing the IR, may bound no claim."""
    listed = {each["key"]: name for name in ("fixed", "broken", "undecided") for each in said[name]}
    grades: Counter[str] = Counter()
    for key, truth in truths.items():
        ends = outcome(truth, said["base"]), outcome(truth, said["new"])
        true, claimed = CHANGES.get(ends), listed.get(key)
        if claimed in CHANGES.values() and claimed != true:
            result = "FALSE" if all(ends) else "UNCHECKED"
        else:
            result = "MISS" if claimed != true and all(ends) else "RIGHT"
        grades.update([result, *["differences"] * bool(true)])
        if result != "RIGHT":
            print(f"  {result} {key}: said {claimed}, measured {ends}", file=sys.stderr)
    return grades


def triage(database: Path, *args: object) -> tuple[str, float, float, float]:
    """What it printed, its wall time, and the CPU time of the bot and of the tools.

    Sandboxed tools end as orphans. This process adopts them, and so can count their time apart.
    """

    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    environment = os.environ | {"TRIAGE_DATABASE_URL": f"sqlite:///{database}"}
    start, before = time.monotonic(), children_seconds()
    command = [sys.executable, "-m", "bot", *map(str, args)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    wall, bot = time.monotonic() - start, children_seconds() - before
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    with suppress(ChildProcessError):
        while os.wait():
            pass
    return done.stdout, wall, bot, children_seconds() - before - bot


def stopped_seconds(database: Path) -> float:
    """The time of the runs that the bot stopped, such as hangs. The kernel counts no time for those."""
    with closing(sqlite3.connect(database)) as connection:
        runs = (unpack(blob, Run) for (blob,) in connection.execute("SELECT run FROM runs"))
        return sum(run.seconds for run in runs if run.limit)


def without_runs(scanned: Path, copy: Path, builds: list[str]) -> Path:
    with closing(sqlite3.connect(scanned)) as original, closing(sqlite3.connect(copy)) as fresh, fresh:
        original.backup(fresh)
        fresh.execute("PRAGMA foreign_keys=ON")
        fresh.execute("DELETE FROM runs WHERE build IN (?, ?)", builds)
    return copy


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=6, help="of IREE; MLIR gets half as many")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scanned", type=Path, help="a SQLite file that `triage scan tests/cases` wrote")
    args = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    chance, total = random.Random(args.seed), Counter()
    truths = {
        read_file(path.with_name("issue.json")).key: json.loads(path.read_text())
        for path in CASES.rglob("expect.json")
    }
    pairs = [chance.sample(RELEASES, 2) for _ in range(args.pairs)]
    pairs += [chance.sample(MLIR_RELEASES, 2) for _ in range(args.pairs // 2)]
    print("| Base, new | Differences | Right | Wall | Tools' time | Bot's CPU | Wall over the tools' share |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scanned = args.scanned or Path(folder, "scanned.db")
        if not args.scanned:
            triage(scanned, "scan", CASES)
        for number, pair in enumerate(pairs):
            database = without_runs(scanned, Path(folder, f"{number}.db"), pair)
            stopped = stopped_seconds(database)
            printed, wall, bot, tools = triage(database, "compare", *pair, "--json")
            tools += stopped_seconds(database) - stopped
            said = json.loads(printed)
            theirs = {
                key: truth
                for key, truth in truths.items()
                if truth["toolchain"] == said["toolchain"]
                and truth["status"] in ("reproduces", "fixed", "changed")
            }
            total += (grades := grade(said, theirs))
            cells = ", ".join(pair), grades["differences"], f"{grades['RIGHT']}/{len(theirs)}"
            times = f"{wall:.1f} s", f"{tools:.1f} s", f"{bot:.1f} s", f"{wall / (tools / CORES):.2f}x"
            print(f"| {' | '.join(map(str, (*cells, *times)))} |", flush=True)
    print(", ".join(f"{total[name]} {name.lower()}" for name in ("RIGHT", "MISS", "UNCHECKED", "FALSE")))
    return int(total["FALSE"] > 0)


if __name__ == "__main__":
    sys.exit(main())
