"""The commands that take a verdict's range down to one commit of a source checkout."""

import shlex

from reproducers.export.shell import command_line
from reproducers.model import Command, Edge, Thread, Verdict
from rules.toolchains import IREE

BUILD_FOLDER = "../build"


def git_bisect_lines(thread: Thread, verdict: Verdict) -> list[str]:
    """For the range that matters now: where a live bug began, or where a fixed one ended.

    Empty if there is no such range, if its commits are not known, or if a file's name is unsafe to paste.
    """
    name, reference = "introduced" if verdict.live else "fixed", thread.path or thread.key
    edge = next((edge for edge in verdict.edges if edge.name == name), None)
    if edge is None or not reference.isprintable() or "\\" in reference:
        return []
    return [_start(edge), _run(reference, verdict, edge)]


def _start(edge: Edge) -> str:
    terms = ["--term-old=broken", "--term-new=fixed"] if edge.name == "fixed" else []
    return shlex.join(["git", "bisect", "start", *terms, *reversed(edge.commits)])


def _run(reference: str, verdict: Verdict, edge: Edge) -> str:
    """A commit that does not build is skipped. The reference is an argument, so it is quoted only once."""
    update = "git submodule update --init && " if verdict.toolchain == IREE.name else ""
    flags = ("--find-fix",) if edge.name == "fixed" else ()
    test = command_line([Command("triage", flags)], f'test "$0" --build {BUILD_FOLDER}')
    script = f"{update}cmake --build {BUILD_FOLDER} || exit 125; {test}"
    return shlex.join(["git", "bisect", "run", "sh", "-c", script, reference])
