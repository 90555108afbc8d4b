"""Makes bug reports for `benchmarks.suspects` from IREE's history.

python -m benchmarks.fix_reports GIT_DIR OUT

A commit counts as the fix of a bug when a test that it adds parses and then fails on the release
before it, and runs through on the release after. The report is that log, command and IR without
its comments; it has no title and no date. OUT gets the reports and their `list.txt`.
"""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

from bot.config import load_settings
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.evaluate.compiler import Compiler, lacks_tool
from reproducers.model import Command, Stage
from rules.signatures import classify

Git = Callable[..., str]
# The ranking was tuned on commits that say which issue they fix, and on this one, so they are left out.
TUNED_ON = "4a46d0cca3"
CITES_ISSUE = (
    r"(?i)(?:fix(?:es|ed|ing)?|close[sd]?|resolves?)(?: for)?:?\s+(?:the )?(?:issue:? )?\S*(?:/issues/|#)\d"
)
REFUSAL = r"failed to add|no such option|Cannot find option|unable to schedule|Can't add pass"
TELLING = r"error:|see current op|IR Dump|^ *#?\d+ |backtrace|LLVM ERROR"


def run_git(git_dir: str, *arguments: str) -> str:
    return subprocess.run(["git", "-C", git_dir, *arguments], capture_output=True, errors="replace").stdout


def without_comments(ir: str) -> str:
    return "\n".join(line for line in re.sub(r"//.*", "", ir).splitlines() if line.strip())


def added_tests(git: Git, sha: str) -> Iterator[tuple[Command, str]]:
    paths = git("show", "--name-only", "--diff-filter=AM", "--format=", sha).split()
    if not any(path.endswith((".cpp", ".h", ".td", ".c")) for path in paths):
        return
    for path in [path for path in paths if path.endswith(".mlir")][:4]:
        text = git("show", f"{sha}:{path}")
        if path.startswith("tests/e2e"):
            for backend in ("llvm-cpu", "vulkan-spirv"):
                yield (
                    Command("iree-compile", (f"--iree-hal-target-backends={backend}",)),
                    without_comments(text),
                )
        elif line := re.search(r"RUN: *iree-opt([^|\n]*)", re.sub(r"\\\n// *RUN:", "", text)):
            try:
                arguments = [
                    word
                    for word in shlex.split(line[1])
                    if not re.search("%|split-input|verify-diag|mlir-print", word)
                ]
            except ValueError:
                continue
            old_names = set(re.findall(r"@[\w$]+", git("show", f"{sha}^:{path}")))
            chunks = (without_comments(chunk) for chunk in text.split("// -----") if "expected-" not in chunk)
            for chunk in islice((c for c in chunks if set(re.findall(r"@[\w$]+", c)) - old_names), 4):
                yield Command("iree-opt", tuple(arguments)), chunk


def report(older: Compiler, newer: Compiler, command: Command, ir: str) -> str:
    """Empty unless the test shows a bug that was fixed between the two releases."""
    source = ir.encode()
    run = older.run(command, source)
    signature = classify(run.stderr, run.code) if run.code and not run.limit and not lacks_tool(run) else None
    if not signature or signature.stage is Stage.PARSE or re.search(REFUSAL, run.stderr):
        return ""
    if (command.tool == "iree-opt" and older.parse(command, source).code) or newer.run(command, source).code:
        return ""
    log = [line[:600] for line in run.stderr.splitlines() if re.search(TELLING, line)][:50]
    blocks = ("\n".join(log), " \n".join((command.tool, *command.args)), ir)
    return "\n\n".join(f"```\n{block}\n```" for block in blocks)


def main(git_dir: str, out: str) -> None:
    git, settings, listing = partial(run_git, git_dir), load_settings(), []
    Path(out).mkdir(parents=True, exist_ok=True)
    with Services(settings, StoredRuns(connect(settings.database_url))).session("iree") as session:
        for builds in pairwise(
            build for build in session.source.releases if build.name != "3.7.1"
        ):  # Not on main.
            older, newer = (Compiler(session, build, seconds=15) for build in builds)
            ends = [session.source.identify(build).commit for build in builds]
            for sha in git("rev-list", "..".join(ends)).split():
                # One commit in three, to save time.
                if int(sha[9], 16) % 3:
                    continue
                if sha.startswith(TUNED_ON) or re.search(CITES_ISSUE, git("log", "-1", "--format=%B", sha)):
                    continue
                reports = (report(older, newer, *test) for test in islice(added_tests(git, sha), 8))
                if body := next(filter(None, reports), ""):
                    Path(out, f"{sha[:10]}.json").write_text(json.dumps({"title": "", "body": body}))
                    listing.append(
                        f"{sha[:10]} {sha[:10]} {' '.join(ends)} {builds[0].name}..{builds[1].name}\n"
                    )
    Path(out, "list.txt").write_text("".join(listing))
    print(f"{len(listing)} reports")


if __name__ == "__main__":
    main(*sys.argv[1:])
