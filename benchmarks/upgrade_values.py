"""Whether upgraded programs compute what the originals did on their own build.

python -m benchmarks.upgrade_values GIT_DIR [CHUNKS_PER_BUILD]

It takes those of IREE's end-to-end tests that the upgrade changes, makes each test function return
the values that it checks, and runs it on the CPU: as written on its own release, and upgraded on the newest.
"""

import re
import sys
from collections import Counter

import numpy as np

from benchmarks.chunks import iree_session, read_chunks, sample
from reproducers.builds import history
from reproducers.builds.model import Build
from reproducers.evaluate.session import Session
from reproducers.sandbox.job import OUTPUT, Job
from rules.engine.patterns import Holes, pattern, rewrite
from rules.engine.text import mask, unmask
from rules.model import Command, Release

TAGS = {"20230419.494": "candidate-20230419.494", "20240129.785": "candidate-20240129.785", "3.1.0": "v3.1.0"}
NUMBER = r"(?i)-?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|inf|nan)"
NEWEST = "3.14.0"
CHECK = "check.${op:name}(${value:value}$expected) : ${type:term}"
# Older builds narrow 64-bit integers unless told not to.
COMPILE = Command(
    "iree-compile", ("--iree-hal-target-backends=llvm-cpu", "--iree-input-demote-i64-to-i32=false")
)


def returning_checked_values(source: str) -> tuple[str, list[str]]:
    functions = []

    def change(holes: Holes) -> str | None:
        checks = (check for _, _, check in pattern(CHECK).find(holes["body"]))
        values = {check["value"]: check["type"] for check in checks if check["type"].startswith("tensor")}
        if not values:
            return None
        functions.append(holes["name"])
        body = re.sub(r"(?:func\.)?return\Z", "", rewrite(holes["body"], CHECK, lambda check: ""))
        types = ", ".join(values.values())
        return (
            f"func.func @{holes['name']}() -> ({types}) {{\n{body}\nreturn {', '.join(values)} : {types}\n}}"
        )

    return unmask(rewrite(mask(source), "func.func @${name:name}() {$body}", change), source), functions


def results(session: Session, build: Build, ir: str, functions: list[str]) -> dict[str, list[float]]:
    """The numbers that each function prints. One that does not compile or run is left out."""
    form = session.translator.translate(ir, [COMPILE], Release("iree", build.version))
    argv = (COMPILE.tool, *form.commands[0].args, "in.mlir", f"-o={OUTPUT}")
    module = session.runner.run(
        build, Job(argv, {"in.mlir": (form.ir if build.name == NEWEST else ir).encode()})
    )
    printed = {}
    for function in functions if module.code == 0 else ():
        argv = ("iree-run-module", "--module=in.vmfb", "--device=local-sync", f"--function={function}")
        run = session.runner.run(build, Job(argv, {"in.vmfb": module.output}))
        elements = " ".join(line.partition("=")[2] for line in run.stdout.splitlines())
        if run.code == 0:
            printed[function] = [float(word) for word in re.findall(NUMBER, elements)]
    return printed


def main(git_dir: str, count: str = "30") -> None:
    outcomes: Counter[str] = Counter()
    with iree_session() as session:
        newest = history.named(session.source.releases, NEWEST)
        for version, tag in TAGS.items():
            changed = {
                name: ir
                for name, ir in read_chunks(git_dir, tag, "tests/e2e").items()
                if "models" not in name
                and session.translator.translate(ir, (), Release("iree", NEWEST)).rewrites
            }
            for name, source in sample(changed, int(count)).items():
                ir, functions = returning_checked_values(source)
                old = results(session, history.named(session.source.releases, version), ir, functions)
                new = results(session, newest, ir, list(old)) if old else {}
                outcomes["programs that ran on their own build"] += bool(old)
                for function, before in old.items():
                    after = new.get(function)
                    if after is None:
                        outcome = "functions that no longer compile or run"
                    elif len(after) == len(before) and np.allclose(after, before, 1e-4, 1e-5, equal_nan=True):
                        outcome = "functions with the same values"
                    else:
                        outcome = "functions with other values"
                    outcomes[outcome] += 1
                    if "same" not in outcome:
                        print(
                            f"{version} {name} @{function}: {before[:6]} -> {after and after[:6]}", flush=True
                        )
    for outcome, number in sorted(outcomes.items()):
        print(f"{number} {outcome}")


if __name__ == "__main__":
    main(*sys.argv[1:])
