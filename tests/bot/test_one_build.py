"""`triage test`, alone and under a real `git bisect run`."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from reproducers.builds.local import built_package
from reproducers.export.git_bisect import git_bisect_lines
from reproducers.extract.files import read_file
from reproducers.model import Edge, Status, Stretch, Thread, Verdict
from tests.bot.source_builds import CONVOLUTION, compiler_of, link_build
from tests.conftest import CASES, ROOT

# What each commit's build step gives, oldest first. The bug is in the releases up to 3.6.0.
COMMITS = [
    "3.5.0",
    "3.5.0",
    "3.6.0",
    "does not build",
    "does not start",
    "3.6.0",
    "3.7.0",
    "no tools",
    "3.8.0",
]
THE_FIX = 6


def program(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_git_bisect_run_with_the_printed_lines_ends_on_the_fix(iree, tmp_path):
    source, tools = tmp_path / "source", tmp_path / "bin"
    source.mkdir(), tools.mkdir()
    program(tools / "triage", f'PYTHONPATH={ROOT} exec {sys.executable} -m bot "$@"')
    program(
        tools / "cmake", 'rm -rf "$2"/tools && mkdir -p "$2"/tools && cd "$2"/tools && . "$OLDPWD"/build.sh'
    )
    identity = {f"GIT_{who}_{what}": "a@b.c" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    environment = os.environ | identity | {"PATH": f"{tools}:{os.environ['PATH']}", "LC_ALL": "C"}

    def shell(line):
        done = subprocess.run(line, shell=True, cwd=source, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    broken = {
        "does not build": "false",
        "does not start": f"cp {compiler_of(iree, '3.6.0')} .",  # Without its library.
        "no tools": "true",
    }
    shell("git init -q")
    hashes = []
    for number, result in enumerate(COMMITS):
        step = broken.get(result) or f"ln -s {compiler_of(iree, result)} ."
        (source / "build.sh").write_text(f"# {number}\n{step}\n")
        hashes.append(shell("git add . && git commit -qm change && git rev-parse HEAD").strip())
    report = shutil.copy(CONVOLUTION, tmp_path / "it's a $(report).json")
    edge = Edge("fixed", ("3.5.0", "3.8.0"), "iree-org/iree", (hashes[0], hashes[-1]))
    lines = git_bisect_lines(read_file(report), Verdict(Status.FIXED, "iree", edges=(edge,)))

    printed = shell(" && ".join(lines))

    assert f"{hashes[THE_FIX]} is the first fixed commit" in printed
    assert "--version` fails" in printed
    assert "# skip" in shell("git bisect log")


def test_the_lines_for_a_live_bug_look_for_where_it_began():
    edges = (Edge("introduced", ("1", "2"), "llvm/llvm-project", ("llvmorg-20.1.8", "llvmorg-21.1.8")),)
    live = Verdict(Status.REPRODUCES, "mlir", stretches=(Stretch("2", "3", ("1", "2"), None),), edges=edges)
    thread = Thread("", (), "llvm/llvm-project", 7)

    start, run = git_bisect_lines(thread, live)

    assert start == "git bisect start llvmorg-21.1.8 llvmorg-20.1.8"
    assert shlex.split(run)[-2:] == [
        'cmake --build ../build || exit 125; triage test "$0" --build ../build',
        "llvm/llvm-project#7",
    ]
    assert git_bisect_lines(thread, replace(live, edges=())) == []


def test_a_folder_that_is_rebuilt_in_place_is_run_again(iree, triage, tmp_path):
    """The older compiler does not know its own version."""
    build = link_build(tmp_path / "build", compiler_of(iree, "20230419.494"))
    assert "vector.bitcast" in triage("test", CONVOLUTION, "--build", build, code=1).stdout
    link_build(build, compiler_of(iree, "20230404.479"))
    assert triage("test", CONVOLUTION, "--build", build / "tools", "--json").json["outcome"] == "pass"


def test_a_copy_that_keeps_size_and_time_is_a_new_build(iree, tmp_path):
    (tmp_path / "bin").mkdir()
    tool = shutil.copy2(compiler_of(iree, "3.6.0"), tmp_path / "bin/iree-compile")
    before, status = built_package(tmp_path), tool.stat()
    assert built_package(tmp_path) == before
    tool.write_bytes(tool.read_bytes()[:-1] + b"x")
    os.utime(tool, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert built_package(tmp_path) != before


def test_another_failure_than_the_reported_one_cannot_tell(triage):
    done = triage("test", CASES / "vulkan/f64-result-unreadable/issue.json", "--build", "3.14.0", code=125)
    assert "fails in another way" in done.stdout


@pytest.mark.parametrize(
    "args", [(CONVOLUTION, "--build", "9.9"), ("missing.md", "--build", "3.6.0"), (CONVOLUTION,)]
)
def test_an_error_stops_git_bisect_and_is_never_a_bad_commit(triage, args):
    assert not triage("test", *args, code=255).stdout
