"""Runs each exported module with its own IREE runtime. This file is copied into an export."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HANG_SECONDS = 120


def runtime_tool(requirement: str, name: str) -> Path:
    """The tools are native programs, so Python 3.11's wheel, which every release has, suits any Python."""
    folder = HERE / "runtimes" / requirement.replace("==", "-")
    if not folder.exists():
        options = [
            "--quiet",
            "--no-deps",
            "--only-binary=:all:",
            "--python-version=3.11",
            f"--target={folder}",
        ]
        subprocess.run([sys.executable, "-m", "pip", "install", *options, requirement], check=True)
    return next(path for path in sorted(folder.glob(f"iree/**/{name}*")) if path.stem == name)


def main() -> int:
    parser = argparse.ArgumentParser(description="Runs each exported module with its own IREE runtime.")
    parser.add_argument("builds", nargs="*", help="default: all")
    parser.add_argument("--device", help="in place of the reported one")
    options = parser.parse_args()
    failures = 0
    for run in json.loads((HERE / "runs.json").read_bytes()):
        if options.builds and run["build"] not in options.builds:
            continue
        argv = [
            str(runtime_tool(run["runtime"], run["tool"])),
            f"--module={run['build']}/repro.vmfb",
            *run["args"],
        ]
        if options.device:
            argv = [*(arg for arg in argv if not arg.startswith("--device=")), f"--device={options.device}"]
        is_compared = run["tool"] == "iree-run-module" and (HERE / "expected.flags").exists()
        argv += ["--flagfile=expected.flags"] if is_compared else []
        print(f"== {run['build']}", flush=True)
        try:
            code = subprocess.run(argv, cwd=HERE, timeout=HANG_SECONDS).returncode
            result = f"FAILS (exit {code})" if code else "right" if is_compared else "ran"
        except subprocess.TimeoutExpired:
            code, result = 1, f"HANGS (over {HANG_SECONDS} s)"
        failures += bool(code)
        print(f"== {run['build']}: {result}\n", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
