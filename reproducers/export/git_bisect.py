"""The commands that take a verdict's range down to one commit of a source checkout."""

import shlex

from reproducers.export.shell import command_line
from reproducers.model import Command, Edge, Thread, Verdict
from rules.toolchains import IREE

BUILD_FOLDER = "../build"


def git_bisect_lines(thread: Thread, verdict: Verdict) -> list[str]:
    """For the range that matters now: where a live bug began, or where a fixed one ended.

    Empty if there is no such range, or its commits are not known.
    """
    name = "introduced" if verdict.live else "fixed"
    edge = next((edge for edge in verdict.edges if edge.name == name), None)
    return [_start(edge), _run(thread, verdict, edge)] if edge else []


def _start(edge: Edge) -> str:
    terms = ["--term-old=broken", "--term-new=fixed"] if edge.name == "fixed" else []
    return shlex.join(["git", "bisect", "start", *terms, *reversed(edge.commits)])


def _run(thread: Thread, verdict: Verdict, edge: Edge) -> str:
    """A commit that does not build is skipped. The reference is an argument, so it is quoted only once."""
    update = "git submodule update --init && " if verdict.toolchain == IREE.name else ""
    flags = f"--build={BUILD_FOLDER}", *["--find-fix"] * (edge.name == "fixed")
    test = command_line([Command("triage", flags)], 'test "$0"')
    script = f"{update}cmake --build {BUILD_FOLDER} || exit 125; {test}"
    return shlex.join(["git", "bisect", "run", "sh", "-c", script, thread.path or thread.key])
