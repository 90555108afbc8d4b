"""`triage rerun` against pip-based bisection, and `triage scan` against the tools' own CPU time.

    python -m benchmarks.speed [--only small|models|scan] [--model model_quantized.onnx]

The baseline is given what the bot must find out: the IR, the command, a failing release, and which ranges
exist. Cold means that no build is on disk; bubblewrap and lavapipe are, as pip is for the baseline.
The baseline gets an ONNX model already imported.
"""

import argparse
import json
import math
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import heavy
from benchmarks.pip_bisect import RELEASES
from bot.config import load_settings
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds.runner import CORES
from reproducers.evaluate.compiler import Compiler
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
PYTHON = "python3.11"  # For the baseline, since pip installs every release only on this one.
# Earlier releases fail on the model too, and would lead the baseline astray. So it is told where to start.
OLDEST_GOOD = {"minilm": "3.8.0"}
MINILM = """# MiniLM int8 does not compile for Vulkan

With IREE 3.11.0:

```
iree-import-onnx model.onnx --opset-version 17 -o model.mlir
iree-compile model.mlir --iree-hal-target-backends=vulkan-spirv -o model.vmfb
error: 'func.func' op uses 98560 bytes of shared memory; exceeded the limit of 16384 bytes
```
"""


class Timed(NamedTuple):
    seconds: float
    printed: str
    first_sight: float  # When it said what the witness and the latest build show.


def triage(*args: object, cache: Path, database: Path, program: Path | None = None) -> Timed:
    environment = os.environ | {
        "TRIAGE_CACHE_DIR": str(cache),
        "TRIAGE_DATABASE_URL": f"sqlite:///{database}",
    }
    command = [program or Path(sys.executable).with_name("triage"), *map(str, args)]
    start, first_sight = time.monotonic(), math.inf
    with tempfile.TemporaryFile("w+") as printed:
        process = subprocess.Popen(
            command, env=environment, stdout=printed, stderr=subprocess.PIPE, text=True
        )
        for line in process.stderr:
            if "Searching for the ranges" in line:
                first_sight = time.monotonic() - start
        assert process.wait() == 0, command
        seconds = time.monotonic() - start
        printed.seek(0)
        return Timed(seconds, printed.read(), first_sight)


def imported(report: Path) -> str:
    reading, settings = read_report(read_file(report), None).readings[0], load_settings()
    with Services(settings, StoredRuns(connect(settings.database_url))).session("iree") as session:
        return Compiler(session, session.bindings()).run(reading.commands[0], reading.model).output.decode()


def baseline(report: Path, verdict: dict, folder: Path) -> float:
    """It says when it finds other ranges than the verdict's, since its time then means little."""
    reproducer = read_report(read_file(report), None).readings[0]
    (folder / "repro.mlir").write_text(reproducer.ir or imported(report))
    command = reproducer.commands[bool(reproducer.model)]
    test = command_line([command], f"{folder}/repro.mlir", "/dev/null")
    failing = [seen["build"] for seen in verdict["timeline"] if seen["outcome"] == "fail"]
    known = failing[len(failing) // 2]
    start = time.monotonic()
    for edge, ends in (
        ("introduced", (OLDEST_GOOD.get(report.stem, RELEASES[0]), known)),
        ("fixed", (known, RELEASES[-1])),
    ):
        if verdict[edge]:
            command = [PYTHON, ROOT / "benchmarks/pip_bisect.py", folder / "pip", edge, *ends, test]
            found = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[1:3]
            if found != verdict[edge]:
                print(f"{report}: the baseline finds {edge} {found}, not {verdict[edge]}", file=sys.stderr)
    return time.monotonic() - start


def compare(report: Path, shared: Path, folder: Path) -> str:
    cache = folder / "cache"
    for tool in (*shared.glob("packages/bubblewrap-*"), *shared.glob("packages/vulkan-*")):
        shutil.copytree(tool, cache / "packages" / tool.name, symlinks=True)
    os.sync()
    rerun = ("rerun", report, "--json", "--latest", RELEASES[-1])
    cold, printed, first_sight = triage(*rerun, cache=cache, database=folder / "cold.db")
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
    pairs = ((first_sight, pip_cold), (cold, pip_cold), (warm, pip_warm), (again, pip_warm))
    cells = (f"{ours:.2f} s, {theirs / ours:.1f}x" for ours, theirs in pairs)
    return (
        f"| {name} | {len(verdict['timeline'])} | {pip_cold:.0f} s, {pip_warm:.1f} s | {' | '.join(cells)} |"
    )


def compare_model(report: Path, shared: Path, folder: Path) -> str:
    """With the builds of both on disk. It also times one compile, and `triage explain`."""
    rerun = ("rerun", report, "--json", "--latest", RELEASES[-1])
    verdict = json.loads(triage(*rerun, cache=shared, database=folder / "first.db").printed)
    baseline(report, verdict, folder)
    os.sync()
    theirs = baseline(report, verdict, folder)
    ours = triage(*rerun, cache=shared, database=folder / "second.db").seconds
    explained = triage("explain", *rerun[1:], cache=shared, database=folder / "third.db")
    cause = json.loads(explained.printed)["cause"]
    runs = StoredRuns(connect(f"sqlite:///{folder}/second.db"))
    compiled = max(run.seconds for seen in verdict["timeline"] if (run := runs.peek(seen["run_key"])))
    return (
        f"| {report.stem} | {len(verdict['timeline'])} | {theirs:.0f} s | {ours:.0f} s, {theirs / ours:.1f}x "
        f"| {compiled:.1f} s | {explained.seconds:.0f} s, {explained.seconds / compiled:.1f} compiles "
        f"| {cause['op']} |"
    )


def model_reports(model: Path | None, folder: Path) -> list[Path]:
    (folder / "network.md").write_text(heavy.report())
    if model:
        shutil.copy(model, folder / "model.onnx")
        (folder / "minilm.md").write_text(MINILM)
    return sorted(folder.glob("*.md"), reverse=True)


def scan(shared: Path, folder: Path) -> str:
    """Sandboxed tools end as orphans, so their CPU time is the machine's less that of the bot itself."""

    def tools_seconds() -> float:
        user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
        bot = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (user + nice + system) / os.sysconf("SC_CLK_TCK") - bot.ru_utime - bot.ru_stime

    before = tools_seconds()
    seconds = triage("scan", ROOT / "tests/cases", cache=shared, database=folder / "scan.db").seconds
    tools = tools_seconds() - before
    return (
        f"Scan: {seconds:.0f} s, {seconds / (tools / CORES):.2f}x the tools' {tools:.0f} s on {CORES} cores"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["small", "models", "scan"])
    parser.add_argument("--model", type=Path, help="onnx/model_quantized.onnx of Xenova/all-MiniLM-L6-v2")
    options, shared = parser.parse_args(), Path(load_settings().cache_dir)
    with tempfile.TemporaryDirectory() as folder:
        triage("doctor", cache=shared, database=Path(folder, "doctor.db"))
    if options.only in (None, "small"):
        print("| Report | Builds run | Baseline cold, warm | First line, cold | Cold | Warm | Again |")
        for report in REPORTS:
            with tempfile.TemporaryDirectory() as folder:
                print(compare(report, shared, Path(folder)), flush=True)
    if options.only in (None, "models"):
        print("| Model | Builds run | Baseline | Rerun | Longest compile | Explain | Op |")
        with tempfile.TemporaryDirectory() as reports:
            for report in model_reports(options.model, Path(reports)):
                with tempfile.TemporaryDirectory() as folder:
                    print(compare_model(report, shared, Path(folder)), flush=True)
    if options.only in (None, "scan"):
        with tempfile.TemporaryDirectory() as folder:
            print(scan(shared, Path(folder)))


if __name__ == "__main__":
    main()
