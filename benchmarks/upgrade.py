"""Time and peak memory of `triage upgrade` from 1 MB to 100 MB of IR.

python -m benchmarks.upgrade [MEGABYTES...]

Memory is what the command takes beyond its peak on an empty file.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEGABYTE = 1 << 20
TENSOR = "tensor<1x64xf32>"
WEIGHTS = f'dense<"0x{"3F80" * 8192}"> : tensor<4096xf32>'
# Each is one function of a module, and all of its ops need a rewrite.
PROGRAMS = {
    "weights": f"""func.func @f{{n}}() -> tensor<4096xf32> {{
  %0 = mhlo.constant {WEIGHTS}
  return %0 : tensor<4096xf32>
}}
""",
    "mhlo": f"""func.func @f{{n}}(%a: tensor<64xf32>) -> {TENSOR} {{
  %0 = "mhlo.broadcast_in_dim"(%a) {{broadcast_dimensions = dense<1> : tensor<1xi64>}}
    : (tensor<64xf32>) -> {TENSOR}
  %1 = mhlo.add %0, %0 : {TENSOR} loc("model/layer/add")
  return %1 : {TENSOR}
}}
""",
    "tosa": f"""func.func @f{{n}}(%a: tensor<64xf32>) -> {TENSOR} {{
  %0 = "tosa.reshape"(%a) {{new_shape = [1, 64]}} : (tensor<64xf32>) -> {TENSOR}
  %1 = "tosa.mul"(%0, %0) {{shift = 0 : i32}} : ({TENSOR}, {TENSOR}) -> {TENSOR}
  return %1 : {TENSOR}
}}
""",
    "dispatches": f"""func @f{{n}}() {{
  // A dispatch as it was dumped in 2022.
  %0 = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer)
    : !flow.dispatch.tensor<writeonly:1x64xf32>
  %1 = linalg.init_tensor [1, 64] : {TENSOR}
  flow.dispatch.tensor.store %1, %0, offsets = [0, 0], sizes = [1, 64], strides = [1, 1]
    : {TENSOR} -> !flow.dispatch.tensor<writeonly:1x64xf32>
  return
}}
""",
}


def measure(folder: Path, program: str, megabytes: int) -> tuple[float, float]:
    """Seconds, and megabytes of peak memory."""
    source = folder / "in.mlir"
    with source.open("w") as file:
        for number in range(megabytes * MEGABYTE // len(program)):
            file.write(program.replace("{n}", str(number)))
    command = [
        sys.executable,
        "-m",
        "bot",
        "upgrade",
        str(source),
        "--build=3.14.0",
        "--no-verify",
        f"--out={folder / 'out'}",
    ]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"`{' '.join(command)}` failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(*sizes: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        start_up, baseline = measure(Path(name), "\n", 0)
        print(f"empty file: {start_up:.2f} s, {baseline:.0f} MB")
        for kind, program in PROGRAMS.items():
            for size in map(int, sizes or ("1", "10", "100")):
                seconds, peak = measure(Path(name), program, size)
                print(
                    f"{kind:11}{size:4} MB: {seconds:6.2f} s, {(seconds - start_up) / size:.3f} s per MB, "
                    f"memory {(peak - baseline) / size:.1f}x the file",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
