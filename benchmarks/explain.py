"""Buries measured cases in 1,000 ops, explains and reduces each, and runs the reduced test under lit.

python -m benchmarks.explain [--seed N] [CASE...]
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.burying import EXTRA_INPUT, bury
from benchmarks.real_lit import false_claims
from bot.config import load_settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.extract.files import read_file
from reproducers.model import InputError
from rules.toolchains import is_runner

TESTS = Path(__file__).parent.parent / "tests"
# The ops that may be named for each, model-labelled from the case's text before it was explained.
CULPRITS = {
    "cases/iree/exp2-undefined-symbol": "math.exp2",
    "cases/iree/log10-trunc-link-error": "linalg.generic math.trunc",
    "cases/iree/matmul-overwrites-returned-input": "linalg.matmul",
    "cases/iree/onnx-slice-negative-step-python": "onnx.Slice",
    "cases/iree/reverse-after-slice-wrong": "stablehlo.slice stablehlo.reverse",
    "cases/iree/rocm-shared-memory-unaligned-conv": "onnx.Conv",
    "cases/iree/softmax-f16-fmaxf-came-back": "linalg.softmax",
    "cases/iree/torch-cumsum-unbounded-alloca": "torch.aten.cumsum",
    "cases/iree/vmvx-complex-in-feature-thread": "stablehlo.real",
    "cases/mlir/assert-shows-as-segfault": "linalg.generic",
    "cases/mlir/empty-loop-yields-iv": "affine.for",
    "cases/mlir/odd-width-vector-broke-twice": "arith.extsi",
    "cases/vulkan/addi-i1-mask": "linalg.generic arith.addi",
    "cases/vulkan/f16-conv-default-target": "linalg.conv_2d_nchw_fchw",
    "cases/vulkan/f16-default-target-garbage": "linalg.matmul",
    "cases/vulkan/matmul-transpose-b-vectorize": "linalg.matmul_transpose_b",
    "cases/vulkan/square-keeps-sign": "linalg.generic math.powf",
    "hard-cases/iree/bare-run-flags-in-comment": "iree_linalg_ext.sort",
    "hard-cases/iree/compiler-flag-on-run-line": "math.powf",
}


class BuryingTriager(Triager):
    """Reads a case as it stands, and then buries its program."""

    seed = 0

    def read(self, thread, options):
        report = super().read(thread, options)
        reading = report.readings[0]
        self.buried, self.toolchain = (
            bury(reading.ir, report.toolchain == "mlir", self.seed),
            report.toolchain,
        )
        commands = tuple(
            each.without("expected_output").plus(EXTRA_INPUT) if is_runner(each) else each
            for each in reading.commands
        )
        return replace(
            report, readings=(replace(reading, ir=self.buried.ir, commands=commands),), alternatives=()
        )


def measure(case, seed, folder):
    triager = BuryingTriager(load_settings(), connect(f"sqlite:///{folder}/triage.db"), Options())
    triager.seed, thread = seed, read_file(TESTS / case / "issue.json")
    start = time.monotonic()
    cause = triager.explain(thread, Options(), 300, only_reported=True).cause
    explained = time.monotonic()
    is_right = cause.op in CULPRITS[case].split() and cause.line in triager.buried.lines
    grade = "right" if is_right else "**wrong**" if cause.op else "none"
    try:
        test = triager.reduce(thread, Options(), 300)
        held = "; ".join(false_claims(test, triager.services, triager.toolchain)) or "holds"
    except InputError as error:
        test, held = "", str(error)
    where = f"{cause.op} | {grade} | {cause.pass_name or ''} | {cause.layer or ''}"
    return (
        f"| {Path(case).name} | {where} | {explained - start:.0f} s | {len(test.encode()):,} | {held} |",
        test,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="parts of their names; default: all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder for the reduced tests")
    options = parser.parse_args()
    print("| Case | Op | Grade | Pass | Layer | Explained in | Bytes of the test | Its header, under lit |")
    print("|---|---|---|---|---|---|---|---|")
    for at, case in enumerate(CULPRITS):
        if not options.cases or any(part in case for part in options.cases):
            with tempfile.TemporaryDirectory() as folder:
                row, test = measure(case, options.seed * 100 + at, folder)
            print(row, flush=True)
            if options.out:
                (options.out / f"{Path(case).name}.mlir").write_text(test)


if __name__ == "__main__":
    main()
