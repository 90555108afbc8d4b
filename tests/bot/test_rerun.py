"""The `triage` command, as users run it."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.cli import subjects
from bot.cli.main import COMMANDS
from bot.config import Settings
from tests.conftest import CASES, ROOT
from tests.fakes.github import FakeGitHub
from tests.fakes.github_routes import Answer

F16 = ROOT / "examples/f16-convolution.md"
EXP2 = CASES / "iree/exp2-undefined-symbol/issue.json"
QUICK = ("rerun", EXP2, "--json", "--latest", "20230419.494")


def test_the_example_gets_both_ranges_and_runs_on_lavapipe(triage):
    first = triage("rerun", F16, "--json", "--latest", "3.14.0").json
    assert (first["status"], first["kind"], first["reached"]) == ("fixed", "diagnostic", "run")
    assert (first["introduced"], first["fixed"]) == (["20230404.479", "20230419.494"], ["3.6.0", "3.7.0"])
    assert "values on Vulkan (lavapipe) are wrong" in first["comment"].splitlines()[0]
    assert not first["closable"]
    assert "between 3.6.0 and 3.7.0" in triage("show", F16).stdout
    assert "vector.bitcast" in triage("show", F16, "--log", "3.6.0").stdout


def test_the_same_report_again_needs_no_build(triage, tmp_path, monkeypatch):
    first = triage(*QUICK).json
    (tmp_path / "listings").symlink_to(Path(os.environ["TRIAGE_CACHE_DIR"], "listings"))
    monkeypatch.setenv("TRIAGE_CACHE_DIR", str(tmp_path))
    assert triage(*QUICK).json == first
    assert not list(tmp_path.glob("packages/iree-*"))


def test_a_hang_gets_its_range(triage):
    said = triage(
        "rerun", CASES / "iree/zero-length-compile-hang/issue.json", "--json", "--latest", "20230524.529"
    ).json
    assert (said["status"], said["kind"], said["fixed"]) == (
        "fixed",
        "hang",
        ["20230419.494", "20230524.529"],
    )


def test_posting_on_a_pull_request_twice_leaves_one_comment(triage, monkeypatch, tmp_path):
    with FakeGitHub() as github:
        pull = github.add_saved_issue("iree-org/iree", EXP2, number=11625, patch="diff --git a/a b/a\n")
        github.before = no_history
        for name, value in github.environment.items():
            monkeypatch.setenv(name, value)
        (tmp_path / "config.yaml").write_text("builds: {nightly_page: ''}")
        command = ("rerun", "#11625", "--latest", "20230419.494", "--config", tmp_path / "config.yaml")
        preview = triage(*command, "--comment", cwd=tmp_path, env=with_source())
        assert "**Fixed** between" in preview.stdout
        assert "The latest build, 20230419.494, passes. Searching" in preview.stderr
        assert not github.writes
        for _ in range(2):
            triage(*command, "--post", cwd=tmp_path, env=with_source())
        assert len(pull.comments) == len(github.writes) == 1
        assert "**Fixed** between `20230404.479` and `20230419.494`" in pull.comments[0].body


def no_history(call):
    if ".git/" in call.path or "/compare/" in call.path:
        raise Answer(404, "Not Found")


def with_source():
    return os.environ | {"PYTHONPATH": str(ROOT)}


def test_a_bare_rerun_explains_the_shell_comment(triage):
    assert "triage rerun '#11625'" in triage("rerun", code=2).stderr


@pytest.mark.parametrize(
    ("reference", "option", "setting", "remote", "repo"),
    [
        ("#11625", "", "", "", "iree-org/iree"),
        ("11625", "", "", "git@github.com:some/fork.git", "some/fork"),
        ("11625", "", "set/repo", "https://github.com/some/fork", "set/repo"),
        ("11625", "given/repo", "set/repo", "", "given/repo"),
        ("llvm/llvm-project#11625", "given/repo", "", "", "llvm/llvm-project"),
        ("https://github.com/iree-org/iree/pull/11625/files#diff", "", "", "", "iree-org/iree"),
    ],
)
def test_where_the_repository_comes_from(tmp_path, monkeypatch, reference, option, setting, remote, repo):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", remote or "elsewhere"], check=True)
    assert subjects.locate("rerun", reference, option, Settings(repo=setting)) == (repo, 11625)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("missing.md",), "neither a file nor an issue"),
        ((EXP2, "--post"), "not a file"),
        ((EXP2, "--latest", "0.1"), "no build 0.1"),
        ((F16, "--device", "abacus"), "No Vulkan device matches `abacus`"),
    ],
)
def test_wrong_input_exits_2_and_stores_nothing(triage, args, message):
    assert message in triage("rerun", *args, code=2).stderr
    triage("show", args[0], code=2)


def test_without_a_sandbox_it_refuses(triage, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho --size\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n"
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    done = triage(*QUICK, code=1)
    assert "user namespaces must be allowed" in done.stderr
    assert not done.stdout
    assert "FAILED  sandbox" in triage("doctor", code=1).stdout


def test_a_full_disk_is_an_error_and_no_verdict(triage, services, tmp_path):
    """The cache is a small tmpfs, in a mount namespace of the test's own."""
    small = [
        services.support.bubblewrap(),
        "--dev-bind",
        "/",
        "/",
        "--size",
        str(60 << 20),
        "--tmpfs",
        tmp_path,
    ]
    environment = os.environ | {"TRIAGE_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [*small, sys.executable, "-m", "bot", *QUICK], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr
    triage("show", EXP2, code=2)


def test_ctrl_c_stops_at_once_and_gives_no_verdict(triage):
    hang = CASES / "iree/zero-length-compile-hang/issue.json"
    command = [sys.executable, "-m", "bot", "rerun", hang, "--json", "--latest", "20230524.529"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        printed, log = process.communicate()
    assert (process.returncode, printed) == (130, "")
    assert "Traceback" not in log
    triage("show", hang, code=2)


def test_commands_can_share_a_cache_and_a_new_database(triage):
    with ThreadPoolExecutor(3) as pool:
        verdicts = list(pool.map(lambda _: triage(*QUICK).json, range(3)))
    assert [verdict["fixed"] for verdict in verdicts] == [["20230404.479", "20230419.494"]] * 3


def test_an_export_runs_without_the_bot(triage, tmp_path):
    case = CASES / "iree/reverse-after-slice-wrong/issue.json"
    triage("rerun", case, "--latest", "3.14.0", "--export", tmp_path / "out")
    assert "stablehlo.reverse" in (tmp_path / "out/3.10.0/repro.mlir").read_text()
    done = subprocess.run(
        [sys.executable, tmp_path / "out/run.py", "3.10.0", "3.11.0"], capture_output=True, text=True
    )
    assert "== 3.10.0: FAILS" in done.stdout, done.stderr
    assert "== 3.11.0: right" in done.stdout
    assert (
        "not an empty folder"
        in triage("rerun", case, "--latest", "3.14.0", "--export", tmp_path / "out", code=2).stderr
    )


def test_a_local_build_can_be_the_latest(triage, services, build, tmp_path):
    with services.packages.use(build("iree", "20230404.479").compiler) as folder:
        (tmp_path / "config.yaml").write_text(
            f"builds: {{local: [{{toolchain: iree, version: '20230404.479', path: '{folder}'}}]}}"
        )
        name = f"20230404.479+{folder.name}"
        verdict = triage("rerun", EXP2, "--json", "--latest", name, "--config", tmp_path / "config.yaml").json
    assert (verdict["status"], verdict["latest"]) == ("reproduces", name)


def test_doctor_builds_and_help(triage):
    assert "ok      Vulkan          llvmpipe" in triage("doctor").stdout
    assert "iree      20230209.425" in triage("builds").stdout
    assert triage("builds", "--json").json["builds"][0]["name"] == "20230209.425"
    assert all(command in triage("--help").stdout for command in COMMANDS)
    completing = os.environ | {
        "_TRIAGE_COMPLETE": "bash_complete",
        "COMP_WORDS": "triage rerun --sw",
        "COMP_CWORD": "2",
    }
    assert triage(env=completing).stdout.split() == ["plain,--sweep"]
