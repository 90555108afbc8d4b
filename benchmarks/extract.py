"""Time and memory of reading a report, from 1 MB to 100 MB, and on text made to slow it down.

python -m benchmarks.extract
"""

import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from reproducers.extract import read_report
from reproducers.extract.files import read_file
from reproducers.model import InputError, Post, Thread

MB = 1024 * 1024
HEAD = "# Add fails\n\n`mlir-opt -cse a.mlir` says `error: failed to legalize operation 'arith.addf'`\n\n"
OP = (
    "  %v = linalg.add ins(%x, %x : tensor<8xf32>, tensor<8xf32>) outs(%x : tensor<8xf32>) -> tensor<8xf32>\n"
)
FUNCTION = "func.func @f(%x: tensor<8xf32>) {\n"
# For each kind of file: its name, how it starts, what repeats, and how it ends.
FILES = {
    "ops in a fence": ("a.md", f"{HEAD}```mlir\n{FUNCTION}", OP, "  return\n}\n```\n"),
    "ops, CRLF, no fence": ("a.txt", HEAD + FUNCTION, OP.replace("\n", "\r\n"), "  return\n}\n"),
    "one constant": ("a.md", f'{HEAD}```\n{FUNCTION}  %c = arith.constant dense<"0x', "0F", '">\n}\n```\n'),
    "ops beside an emoji": ("a.md", f"{HEAD}\N{BUG}\n```\n{FUNCTION}", OP, "  return\n}\n```\n"),
    "lit file": ("a.mlir", f"// RUN: mlir-opt %s -cse\n{FUNCTION}", OP, "  return\n}\n"),
}
PROGRAM = f"```\n{FUNCTION}  return\n}}\n```\n"
SCRIPT = "```python\nimport iree.compiler\n"
# Text is put after each opening, in which one unit repeats.
OPENINGS = (
    "",
    PROGRAM,
    f"{PROGRAM}`iree-compile a.mlir` gives ",
    f"{PROGRAM}```\nmlir-opt ",
    f"{PROGRAM}```\nerror: x\n",
    "```\n%0 = a.b ",
    f"```\n{FUNCTION}",
    SCRIPT,
    "--- a/a.mlir\n+++ b/a.mlir\n@@ -1 +1 @@\n+",
)
UNITS = (
    *"a1 \n`'\"\\([{<|-.%#~",
    *(
        "1 ",
        "[1 ",
        "1x",
        "a ",
        "a=",
        "-a ",
        "`a` ",
        "> ",
        "> a\n",
        "```\n",
        "<pre>",
        "<!--",
        "| 1 |\n",
        "%a, ",
    ),
    *("mlir-opt ", "mlir-opt -a\n", "// RUN: ", "//\n", "error: ", "%0 = a.b\n", "func @f(", "expected 1, "),
    *(
        "https://a/b.mlir ",
        "echo '",
        "A=(",
        "loc(",
        "%a = ",
        "not ",
        " IR Dump ",
        "+// -----\n",
        "x = [x, x]\n",
    ),
)


def read_in_this_process(path: Path) -> tuple[float, int]:
    """CPU seconds, and the bytes by which the process grew at its peak."""
    read_report(Thread("", (Post(HEAD + PROGRAM),)), None)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    assert len(read_report(read_file(path), None).readings[0].ir) > path.stat().st_size * 0.9
    return time.process_time() - start, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024


def large_files() -> None:
    print(f"{'file':22}{'MB':>5}{'seconds':>9}{'s/MB':>8}{'memory/size':>13}")
    for kind, (name, start, unit, end) in FILES.items():
        for megabytes in (1, 10, 100):
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
                path = Path(folder, name)
                with path.open("w", newline="", encoding="utf-8") as file:
                    file.writelines([start, *[unit * (MB // 16 // len(unit))] * megabytes * 16, end])
                seconds, grown = pool.submit(read_in_this_process, path).result()
            ratio = grown / megabytes / MB
            print(f"{kind:22}{megabytes:5}{seconds:9.2f}{seconds / megabytes:8.3f}{ratio:13.1f}", flush=True)


def seconds_to_read(body: str) -> float:
    start = time.process_time()
    with suppress(InputError):
        read_report(Thread("Wrong values", (Post(body),), "iree-org/iree"), None)
    return time.process_time() - start


def hostile_text(size: int = 65_536) -> None:
    """At the size of GitHub's largest post and a quarter of it: linear is 4x, quadratic 16x."""
    bodies = [(opening, unit) for opening in OPENINGS for unit in UNITS]
    timed = [(seconds_to_read(o + unit * (size // len(unit))), o, unit) for o, unit in bodies]
    print(f"\nThe slowest of {len(bodies)} hostile posts of {size} characters:")
    for seconds, opening, unit in sorted(timed, reverse=True)[:12]:
        growth = seconds / seconds_to_read(opening + unit * (size // 4 // len(unit)))
        print(f"{seconds:6.2f} s, {growth:4.1f}x a quarter of it: {unit!r} after {opening[-24:]!r}")


if __name__ == "__main__":
    large_files()
    hostile_text()
