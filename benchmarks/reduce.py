"""Buries five failing cases in over 1,000 ops, and reduces each with `triage reduce` and with shrinkray.

    python -m benchmarks.reduce PATH_OF_SHRINKRAY

Both get every core, the same program and the same build. shrinkray is stopped at PATIENCE times our time.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.burying import bury
from bot.config import load_settings
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds import history
from reproducers.builds.model import TOOL_FOLDERS
from reproducers.builds.runner import CORES
from reproducers.export.shell import command_line
from reproducers.extract import read_report
from reproducers.extract.files import read_file

CASES = Path(__file__).parent.parent / "tests/cases"
SIGNS = {
    "vulkan/addi-i1-mask": "'spirv.IAdd' op operand #0",
    "vulkan/f16-conv-default-target": "failed to legalize operation 'vector.bitcast'",
    "iree/exp2-undefined-symbol": "undefined symbol: exp2f",
    "mlir/empty-loop-yields-iv": "Stack dump",
    "mlir/assert-shows-as-segfault": "Stack dump",
}
PATIENCE = 15


def write_report(case: str, folder: Path) -> Path:
    saved = json.loads((CASES / case / "issue.json").read_text())
    report = read_report(read_file(CASES / case / "issue.json"), None)
    reproducer = report.readings[0]
    blocks = (
        reproducer.symptom.log,
        bury(reproducer.ir, report.toolchain == "mlir").ir,
        command_line(reproducer.commands),
    )
    body = (
        "\n".join(f"```\n{block}\n```" for block in blocks)
        + f"\n### Version information\n\n{report.sightings[0].version}"
    )
    path = folder / "issue.json"
    path.write_text(json.dumps(saved | {"body": body, "comments": []}))
    return path


def shrinkray(program: str, issue: Path, build_name: str, sign: str, seconds: float) -> tuple[float, bool]:
    settings, report = load_settings(), read_report(read_file(issue), None)
    services = Services(settings, StoredRuns(connect(settings.database_url)))
    with services.session(report.toolchain) as session:
        build = history.named(session.source.releases, build_name)
        form = session.translate(report.readings[0], build.version)
    source, test = issue.with_name("big.mlir"), issue.with_name("test.sh")
    source.write_text(form.ir)
    with services.packages.use(build.compiler) as folder:
        command = form.commands[0]
        tool = next(path for name in TOOL_FOLDERS if (path := folder / name / command.tool).exists())
        line = shlex.join([str(tool), *command.args, "--mlir-disable-threading", "-o", "/dev/null"])
        test.write_text(
            f'#!/bin/sh\nLLVM_DISABLE_SYMBOLIZATION=1 {line} "$1" 2>&1 | grep -qF {shlex.quote(sign)}\n'
        )
        test.chmod(0o755)
        options = ["--ui=basic", f"--parallelism={CORES}", "--formatter=none", "--timeout=60"]
        start = time.monotonic()
        argv = ["timeout", "--kill-after=5", str(seconds), program, *options, test, source]
        code = subprocess.run(argv, cwd=issue.parent, capture_output=True).returncode
    return time.monotonic() - start, code == 0


def main() -> None:
    print("| Case | Ops before | Ops after | `triage reduce` | shrinkray |\n|---|---|---|---|---|")
    for case, sign in SIGNS.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TRIAGE_DATABASE_URL"] = f"sqlite:///{folder}/triage.db"
            issue, triage = write_report(case, Path(folder)), [sys.executable, "-m", "bot"]
            subprocess.run([*triage, "rerun", issue], check=True, capture_output=True)  # Finds the build.
            start = time.monotonic()
            test = subprocess.run(
                [*triage, "reduce", issue], check=True, capture_output=True, text=True
            ).stdout
            ours = time.monotonic() - start
            before, after, build = re.search(
                r"from (\d+) ops to (\d+)\.\n// Fails as reported on (\S+):", test
            ).groups()
            seconds, finished = shrinkray(sys.argv[1], issue, build, sign, PATIENCE * ours)
            theirs = f"{seconds:.1f} s" if finished else f"unfinished after {seconds:.0f} s"
            print(f"| {Path(case).name} | {before} | {after} | {ours:.1f} s | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
