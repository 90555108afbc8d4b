"""`triage bisect` on real releases: two ranges from a script, a real slowdown, and programs that have none.

    python -m benchmarks.bisect_commands [--runs N]

Exits 1 if a range is wrong or missing, or if one is claimed where there is none.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reproducers.extract import read_report
from reproducers.extract.files import read_file

ROOT = Path(__file__).parent.parent
MATMUL = """func.func @mm(%a: tensor<256x256xf32>, %b: tensor<256x256xf32>, %c: tensor<256x256xf32>)
    -> tensor<256x256xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<256x256xf32>, tensor<256x256xf32>)
                     outs(%c : tensor<256x256xf32>) -> tensor<256x256xf32>
  return %r : tensor<256x256xf32>
}"""
TANH = """func.func @tanh(%a: tensor<128x1024xf32>) -> tensor<128x1024xf32> {
  %r = math.tanh %a : tensor<128x1024xf32>
  return %r : tensor<128x1024xf32>
}"""
SCRIPT = "#!/bin/sh\niree-compile conv.mlir --iree-hal-target-backends=vulkan-spirv -o conv.vmfb\n"
FOR_CPU = "--iree-hal-target-backends=llvm-cpu"
# The options, and the range that is true.
RANGES = [
    ("--good 20230209.425 --bad 3.0.0 -- ./try.sh", ["20230404.479", "20230419.494"]),
    ("--good 3.14.0 --bad 20240129.785 -- ./try.sh", ["3.6.0", "3.7.0"]),
    (
        f"--good 20230209.425 --bad 3.7.0 --slower run -- iree-compile matmul.mlir {FOR_CPU}",
        ["20240621.931", "20240724.964"],
    ),
]
# 3.7.1 is a patch release of 3.7.0 that does the same work, so only noise could tell them apart.
STEADY = [
    f"--good 3.3.0 --bad 3.7.0 --slower run -- iree-compile tanh.mlir {FOR_CPU}",
    f"--good 3.7.0 --bad 3.7.1 --slower compile -- iree-compile tanh.mlir {FOR_CPU}",
]


def bisect(options: str, folder: Path) -> tuple[list[str] | None, float]:
    start = time.monotonic()
    command = [sys.executable, "-m", "bot", "bisect", "--json", *options.split()]
    said = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    return said["introduced"] or said["fixed"], time.monotonic() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20, help="of each program that has no slowdown")
    runs, wrong = parser.parse_args().runs, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        convolution = read_report(read_file(ROOT / "examples/f16-convolution.md"), None).readings[0].ir
        texts = {"conv.mlir": convolution, "matmul.mlir": MATMUL, "tanh.mlir": TANH, "try.sh": SCRIPT}
        for file, text in texts.items():
            (folder / file).write_text(text)
        (folder / "try.sh").chmod(0o755)
        for options, truth in RANGES:
            found, seconds = bisect(options, folder)
            wrong += found != truth
            print(f"{'RIGHT' if found == truth else 'WRONG'} {seconds:5.1f} s {options}: {found}", flush=True)
        for options in STEADY:
            results = [bisect(options, folder) for _ in range(runs)]
            claims = sum(found is not None for found, _ in results)
            wrong += claims
            each = sum(seconds for _, seconds in results) / runs
            print(f"{claims} of {runs} runs claim a range, {each:.1f} s each: {options}", flush=True)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
