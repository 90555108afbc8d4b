"""Holds verdicts against the record of IREE's own CI, which lists at each tag the ONNX tests that fail.

    python -m benchmarks.onnx_record IREE-CLONE IREE-TEST-SUITES-CLONE [--count N] [--seed N]

A test that joins or leaves a list has a true range. Each such edge becomes a report as a user would write
it: the IR, the commands, the version, and the log of the failing release. Failures to run on Vulkan are
left out, as the CI saw those on a GPU. So is an edge that the two releases do not show when they are run
directly, since the CI ran other builds on other processors.
"""

import argparse
import itertools
import json
import random
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bot.config import load_settings
from bot.services import Services
from bot.triager import Options, Triager
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds import history
from reproducers.extract.files import read_file
from reproducers.model import Status, Verdict
from reproducers.sandbox.job import Job
from rules.model import version_key

VERSIONS = [f"3.{minor}.0" for minor in range(1, 12)]
LISTS = "tests/external/iree-test-suites/onnx_ops"
CONFIGS = ("cpu_llvm_sync", "gpu_vulkan")
STATES = {
    "expected_compile_failures": "compile",
    "expected_run_failures": "run",
    "skip_compile_tests": "skip",
    "skip_run_tests": "skip",
}


@dataclass(frozen=True)
class Edge:
    config: str
    test: str
    stage: str  # What fails: "compile" or "run".
    older: int  # The index of the version before the edge.
    states: tuple[str, ...]  # At each version: "compile", "run", "skip" or "pass".

    @property
    def is_fix(self) -> bool:
        return self.states[self.older] == self.stage


def show(clone: Path, name: str) -> bytes:
    return subprocess.run(["git", "-C", clone, "show", name], capture_output=True).stdout


def record(clone: Path, config: str) -> list[dict]:
    """The lists at each version. Their files gained a suffix for the optimisation level."""
    names = [f"{LISTS}/onnx_ops_{config}{level}.json" for level in ("", "_O0")]
    return [json.loads(b"".join(show(clone, f"v{version}:{name}") for name in names)) for version in VERSIONS]


def edges(config: str, lists: list[dict]) -> list[Edge]:
    tables = [{test: state for key, state in STATES.items() for test in each.get(key, [])} for each in lists]
    found = []
    for test in sorted(set().union(*tables)):
        states = tuple(table.get(test, "pass") for table in tables)
        for older, pair in enumerate(itertools.pairwise(states)):
            if pair.count("compile") == 1 and "skip" not in pair:
                found.append(Edge(config, test, "compile", older, states))
            elif set(pair) == {"run", "pass"} and "cpu" in config:
                found.append(Edge(config, test, "run", older, states))
    return found


def write_report(
    services: Services, suites: Path, lists: list[dict], edge: Edge, folder: Path
) -> Path | None:
    """None if the releases, run directly, do not show the edge."""
    flags = show(suites, f"HEAD:onnx_ops/{edge.test}/run_module_io_flags.txt").decode().split()
    names = ["model.mlir", *re.findall(r"@(\S+)", " ".join(flags))]
    files = {name: show(suites, f"HEAD:onnx_ops/{edge.test}/{name}") for name in names}
    failing, passing = (edge.older, edge.older + 1)[:: 1 if edge.is_fix else -1]
    compiling = ("iree-compile", "model.mlir", *lists[failing]["iree_compile_flags"], "-o", "output")
    running = ("iree-run-module", "--module=output.vmfb", *lists[failing]["iree_run_module_flags"], *flags)

    def directly(index: int) -> tuple[str, str]:
        with services.session("iree") as session:
            build = history.named(session.source.releases, VERSIONS[index])
            own = (*compiling[:2], *lists[index]["iree_compile_flags"], *compiling[-2:])
            run = session.runner.run(build, Job(own, files, seconds=30))
            if run.code or edge.stage == "compile":
                return "compile" if run.code else "pass", run.stderr
            run = session.runner.run(build, Job(running, files | {"output.vmfb": run.output}, seconds=30))
            return "run" if run.code else "pass", run.stdout + run.stderr

    state, log = directly(failing) if files["model.mlir"] else ("", "")
    if state != edge.stage or directly(passing)[0] != "pass":
        return None
    commands = [f"{shlex.join(compiling)}.vmfb", *[shlex.join(running)] * (edge.stage == "run")]
    shown = "\n".join(line[:400] for line in log.splitlines()[:25]) or "Segmentation fault"
    folder.mkdir()
    for name in names[1:]:
        (folder / name).write_bytes(files[name])
    (folder / "report.md").write_text(
        f"# {edge.test.rpartition('/')[2]} fails to {edge.stage}\n\n"
        f"```mlir\n{files['model.mlir'].decode()}```\n\n"
        + "```\n"
        + "\n".join(commands)
        + f"\n```\n\n```\n{shown}\n```\n\n### Version information\n\n{VERSIONS[failing]}\n"
    )
    return folder / "report.md"


def grade(edge: Edge, verdict: Verdict) -> str:
    name, last = "fixed" if edge.is_fix else "introduced", edge.states[-1]
    given = getattr(verdict, name)
    older, newer = VERSIONS[edge.older : edge.older + 2]
    is_gone = last == "pass" or (last == "run" and edge.stage == "compile")
    if last != "skip" and verdict.status is not Status.INCONCLUSIVE:
        claims_gone = verdict.status in (Status.FIXED, Status.NOT_REPRODUCED)
        if claims_gone != is_gone or verdict.status is Status.NOT_REPRODUCED:
            return "FALSE"
    if given is None:
        return "MISS"
    # The record has no tag for a patch release, so a range may be narrower than the recorded one.
    first, second, before, after = map(version_key, (*given, older, newer))
    if before <= first and second <= after:
        return "RIGHT"
    return "MISS" if first <= before and after <= second else "FALSE"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("iree", type=Path)
    parser.add_argument("suites", type=Path)
    parser.add_argument("--count", type=int, default=1000, help="edges to sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="write the reports into this folder")
    args = parser.parse_args()
    settings = load_settings()
    engine, options = connect(settings.database_url), Options(latest=VERSIONS[-1])
    services, triager = Services(settings, StoredRuns(engine)), Triager(settings, engine, options)
    records = {config: record(args.iree, config) for config in CONFIGS}
    found = [edge for config, lists in records.items() for edge in edges(config, lists)]
    sample = random.Random(args.seed).sample(found, min(args.count, len(found)))

    def one(edge: Edge) -> str:
        name = f"{edge.config}-{edge.test.rpartition('/')[2]}-{edge.stage}-{edge.older}"
        with tempfile.TemporaryDirectory() as scratch:
            report = write_report(
                services, args.suites, records[edge.config], edge, (args.keep or Path(scratch)) / name
            )
            if report is None:
                return "left out"
            verdict = triager.triage(read_file(report), options)
        result = grade(edge, verdict)
        states = "".join(state[0] for state in edge.states)
        print(
            f"{result:5} {name} {states} {verdict.status} {verdict.introduced} {verdict.fixed}",
            verdict.explanation,
            flush=True,
        )
        return result

    with ThreadPoolExecutor(2) as pool:
        grades = Counter(pool.map(one, sample))
    print(f"{len(sample)} of {len(found)} edges: {dict(grades)}")


if __name__ == "__main__":
    main()
