"""`triage rerun` against pip-based bisection, and `triage scan` against the tools' own CPU time.

    python -m benchmarks.speed [--only rerun|scan]

The baseline is given what the bot must find out: the IR, the command, a failing release, and which ranges
exist. Cold means that no build is on disk; bubblewrap and lavapipe are, as pip is for the baseline.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.pip_bisect import RELEASES
from bot.config import load_settings
from reproducers.builds.runner import CORES
from reproducers.export.shell import command_line
from reproducers.extract import read_report
from reproducers.extract.files import read_file

ROOT = Path(__file__).parent.parent
REPORTS = [
    ROOT / "tests/cases/vulkan/f16-conv-default-target/issue.json",
    ROOT / "tests/cases/vulkan/vecmat-fragment/issue.json",
    ROOT / "tests/cases/iree/torch-cumsum-unbounded-alloca/issue.json",
    *sorted((ROOT / "benchmarks/reports").glob("*.md")),
]
REPEATS = 3


def triage(*args: object, cache: Path, database: Path) -> tuple[float, str]:
    environment = os.environ | {
        "TRIAGE_CACHE_DIR": str(cache),
        "TRIAGE_DATABASE_URL": f"sqlite:///{database}",
    }
    command = [Path(sys.executable).with_name("triage"), *map(str, args)]
    start = time.monotonic()
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return time.monotonic() - start, done.stdout


def baseline(report: Path, verdict: dict, folder: Path) -> float:
    reproducer = read_report(read_file(report), None).readings[0]
    (folder / "repro.mlir").write_text(reproducer.ir)
    test = command_line(reproducer.commands[:1], f"{folder}/repro.mlir", "/dev/null")
    failing = [seen["build"] for seen in verdict["timeline"] if seen["outcome"] == "fail"]
    known = failing[len(failing) // 2]
    start = time.monotonic()
    for edge, ends in (("introduced", (RELEASES[0], known)), ("fixed", (known, RELEASES[-1]))):
        if verdict[edge]:
            command = [sys.executable, ROOT / "benchmarks/pip_bisect.py", folder / "pip", edge, *ends, test]
            subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - start


def compare(report: Path, shared: Path, folder: Path) -> str:
    cache = folder / "cache"
    for tool in (*shared.glob("packages/bubblewrap-*"), *shared.glob("packages/vulkan-*")):
        shutil.copytree(tool, cache / "packages" / tool.name, symlinks=True)
    os.sync()
    rerun = ("rerun", report, "--json", "--latest", RELEASES[-1])
    cold, printed = triage(*rerun, cache=cache, database=folder / "cold.db")
    os.sync()
    warm = statistics.median(
        triage(*rerun, cache=cache, database=folder / f"{n}.db")[0] for n in range(REPEATS)
    )
    again = statistics.median(
        triage(*rerun, cache=cache, database=folder / "0.db")[0] for _ in range(REPEATS)
    )
    verdict = json.loads(printed)
    pip_cold = baseline(report, verdict, folder)
    os.sync()
    pip_warm = baseline(report, verdict, folder)
    name = report.parent.name if report.suffix == ".json" else report.stem
    pairs = ((cold, pip_cold), (warm, pip_warm), (again, pip_warm))
    cells = (f"{ours:.2f} s, {theirs / ours:.1f}x" for ours, theirs in pairs)
    return (
        f"| {name} | {len(verdict['timeline'])} | {pip_cold:.0f} s, {pip_warm:.1f} s | {' | '.join(cells)} |"
    )


def scan(shared: Path, folder: Path) -> str:
    """Sandboxed tools end as orphans, so their CPU time is the machine's less that of the bot itself."""

    def tools_seconds() -> float:
        user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
        bot = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (user + nice + system) / os.sysconf("SC_CLK_TCK") - bot.ru_utime - bot.ru_stime

    before = tools_seconds()
    seconds, _ = triage("scan", ROOT / "tests/cases", cache=shared, database=folder / "scan.db")
    tools = tools_seconds() - before
    return (
        f"Scan: {seconds:.0f} s, {seconds / (tools / CORES):.2f}x the tools' {tools:.0f} s on {CORES} cores"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["rerun", "scan"])
    only, shared = parser.parse_args().only, Path(load_settings().cache_dir)
    with tempfile.TemporaryDirectory() as folder:
        triage("doctor", cache=shared, database=Path(folder, "doctor.db"))
    if only != "scan":
        print(
            "| Report | Builds run | Baseline cold, warm | Cold | Warm | Again |\n|---|---|---|---|---|---|"
        )
        for report in REPORTS:
            with tempfile.TemporaryDirectory() as folder:
                print(compare(report, shared, Path(folder)), flush=True)
    if only != "rerun":
        with tempfile.TemporaryDirectory() as folder:
            print(scan(shared, Path(folder)))


if __name__ == "__main__":
    main()
