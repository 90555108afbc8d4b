"""Times `triage rerun` where it takes longest: hangs, a large result and large weights.

    python -m benchmarks.worst_cases [--only hangs|result|weights] [--before PATH/bin/triage]

`--before` is another version's command, which then runs the hangs too. Builds are on disk.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.speed import ROOT, triage
from bot.config import load_settings

HANGS = ("iree/empty-loop-hangs-local-task", "iree/zero-length-compile-hang", "mlir/branch-cycle-hang")
TENSOR_MB = 4096 * 4096 * 4 >> 20
# Runs one triage on the latest build alone. The bot's share is this process's; the tools are sandboxed.
ONE_BUILD = """
import json, resource, sys, time
from pathlib import Path
start = time.monotonic()
from bot.config import load_settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.extract.files import read_file
from reproducers.sandbox.bubblewrap import Sandbox
plain, spans = Sandbox.run, []
def timed(*args):
    began = time.monotonic()
    try:
        return plain(*args)
    finally:
        spans.append((began, time.monotonic()))
Sandbox.run = timed
options = Options(bounds=(sys.argv[3],) * 2) if sys.argv[3] else Options()
triager = Triager(load_settings(), connect(sys.argv[2]), options)
verdict = triager.triage(read_file(Path(sys.argv[1])), options)
tools = end = 0
for began, ended in sorted(spans):
    tools, end = tools + max(ended - max(began, end), 0), max(end, ended)
usage = resource.getrusage(resource.RUSAGE_SELF)
print(json.dumps([verdict.status, time.monotonic() - start, tools, usage.ru_maxrss >> 10]))
"""


def hangs(before, cache):
    for case in HANGS:
        cells = []
        for program in (before, None) if before else (None,):
            with tempfile.TemporaryDirectory() as folder:
                report = ROOT / "tests/cases" / case / "issue.json"
                timed = triage(
                    "rerun", report, "--json", cache=cache, database=Path(folder, "t.db"), program=program
                )
            said = json.loads(timed.printed)
            cells.append(f"{timed.seconds:.0f} s, {said['status']} {said['fixed']}")
        print(f"| {Path(case).name} | {' | '.join(cells)} |", flush=True)


def in_detail(report, folder, build):
    command = [sys.executable, "-c", ONE_BUILD, report, f"sqlite:///{folder}/t.db", build]
    status, seconds, tools, megabytes = json.loads(
        subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    )
    return f"{status}: {seconds:.1f} s, of which {tools:.1f} s in tools; the bot takes {megabytes} MB"


def weights_report(megabytes=100):
    count = megabytes << 17  # Each f32 takes eight hexadecimal digits.
    data, kind = np.random.default_rng(0).random(count, "f4").tobytes().hex(), f"tensor<{count}xf32>"
    return f"""# Link error with a large constant

```
lld: error: undefined symbol: truncf
```

```mlir
func.func @main(%x: {kind}) -> {kind} {{
  %w = arith.constant dense<"0x{data}"> : {kind}
  %s = arith.addf %x, %w : {kind}
  %r = math.trunc %s : {kind}
  return %r : {kind}
}}
```

```
iree-compile a.mlir --iree-hal-target-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic -o a.vmfb
```

With IREE 3.14.0.
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["hangs", "result", "weights"])
    parser.add_argument("--before", type=Path)
    options = parser.parse_args()
    if options.only in (None, "hangs"):
        hangs(options.before, Path(load_settings().cache_dir))
    if options.only in (None, "result"):
        with tempfile.TemporaryDirectory() as folder:
            print(
                f"A result of {TENSOR_MB} MB is",
                in_detail(ROOT / "tests/inputs/big-result.md", folder, "3.14.0"),
            )
    if options.only in (None, "weights"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "report.md").write_text(weights_report())
            print("100 MB of weights is", in_detail(Path(folder, "report.md"), folder, ""))


if __name__ == "__main__":
    main()
