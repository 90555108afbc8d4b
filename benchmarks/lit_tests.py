"""How many of IREE's whole lit tests run on a build after `triage upgrade`, and how many pass FileCheck.

python -m benchmarks.lit_tests GIT_DIR [BUILD [TAG...]]

GIT_DIR is a clone of IREE, bare or not. A test is a file with a RUN line in Codegen, DispatchCreation or
Flow. It runs if every compiler on its RUN lines ends as lit expects, expected diagnostics included. A test
is left out only if it names a pass of its own tag that the build does not know under any name in the rules;
each such pass is listed, as is each op that the build does not know.
Every failure is printed to standard error.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.chunks import COMPILER_DIR, iree_session, read_files
from reproducers.builds import history
from reproducers.upgrade import files
from reproducers.upgrade.translation import translate_file
from reproducers.upgrade.verification import Problem, Trouble, verify_all
from rules.model import Release

TUNING_TAGS = ("v3.3.0", "v3.10.0")
HELD_OUT_TAGS = ("v3.5.0",)
AREAS = ("Codegen", "DispatchCreation", "Dialect/Flow")
UNKNOWN_PASS = re.compile(r"'([\w-]+)' does not refer to a registered pass")
UNKNOWN_OP = re.compile(r"custom op '([\w.]+)' is unknown")
UNKNOWN_OPTION = re.compile(r"Unknown command line argument '-+([\w-]+)")


@cache
def defined_passes(git_dir: str, tag: str) -> str:
    command = ["git", "-C", git_dir, "grep", "-h", "-A2", "Pass<", tag, "--", "*Passes.td"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def removed_pass(git_dir: str, tag: str, problems: list[Problem]) -> str:
    """An unknown option that is not a pass counts as a failure."""
    log = "\n".join(problem.message for problem in problems)
    options = (name for name in UNKNOWN_OPTION.findall(log) if f'"{name}"' in defined_passes(git_dir, tag))
    return next(iter([*UNKNOWN_PASS.findall(log), *options]), "")


def main(git_dir: str, name: str = "3.14.0", *tags: str) -> None:
    for tag in tags or HELD_OUT_TAGS:
        with iree_session() as session, tempfile.TemporaryDirectory() as folder:
            batch = []
            for area in AREAS:
                for path, text in read_files(git_dir, tag, COMPILER_DIR, area).items():
                    source = files.decode(path, text.encode())
                    form = translate_file(session.translator, source, Release("iree", name))
                    file = Path(folder, path)
                    file.parent.mkdir(parents=True, exist_ok=True)
                    file.write_text(form.ir)
                    batch += [files.Upgraded(file, source, form)] * ("RUN:" in text)
            counts: Counter[str] = Counter()
            removed: Counter[str] = Counter()
            unknown_ops: Counter[str] = Counter()
            build = history.named(session.source.releases, name)
            for test, problems in zip(batch, verify_all(session, build, batch), strict=True):
                troubles = {problem.trouble for problem in problems}
                if gone := removed_pass(git_dir, tag, problems):
                    removed[gone] += 1
                    continue
                counts["fail" if troubles - {Trouble.CHECK} else "run" if troubles else "pass"] += 1
                unknown_ops.update(UNKNOWN_OP.findall(" ".join(each.message for each in problems))[:1])
                for problem in problems:
                    print(f"{tag} {test.source.name} {problem.trouble}: {problem.message}", file=sys.stderr)
        tests, running = counts.total(), counts["run"] + counts["pass"]
        print(
            f"{tag}: {len(batch)} tests, {tests} whose passes exist; {running} run ({running / tests:.1%}), "
            f"{counts['pass']} also pass FileCheck ({counts['pass'] / tests:.1%})\n"
            f"  left out, for passes that are gone: {dict(removed)}\n"
            f"  failing, for ops that the build does not know: {dict(unknown_ops)}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
