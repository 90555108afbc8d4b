"""What a person is given to paste or to run."""

import shlex
import subprocess

import pytest

from bot.config import Settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.export.download import FLAGS, NOTES, SCRIPT, folder, folders
from reproducers.export.shell import command_line, command_of
from reproducers.model import Assumed, Command, Post, Run, Thread
from tests.conftest import CACHE_DIR, ROOT
from tests.pasting import CAPTURED, on_path


@pytest.mark.parametrize(
    "arg",
    [
        "--output=@.profile",
        "--input=@../secret",
        "--iree-opt-export-parameters=w.irpa",
        "--pass-pipeline=builtin.module(snapshot-op-locations{filename=.profile})",
        "--shared-libs=libmlir_a.so,evil.so",
        "--a=\x03reboot",
        "--a=\\'; reboot",
        "--a=\u202eb",
    ],
)
def test_an_option_that_acts_outside_the_tool_is_left_out(arg):
    assert command_line([Command("mlir-opt", (arg, "--cse"))]) == "mlir-opt repro.mlir --cse"


def test_what_a_reproducer_needs_is_kept_and_stays_on_its_line():
    compiling = Command("iree-compile", ("--iree-codegen-tuning-spec-path=spec.mlir", "--split-input-file"))
    running = Command("iree-run-module", ("--device=vulkan://0", "--input=2xf32=1\n2", "--input=@x.npy"))
    assert [*map(shlex.split, command_line([compiling, running]).splitlines())] == [
        ["iree-compile", "repro.mlir", *compiling.args, "-o", "repro.vmfb"],
        ["iree-run-module", "--module=repro.vmfb", running.args[0], "--input=2xf32=1 2", "--input=@x.npy"],
    ]


def test_the_command_of_a_run_is_quoted():
    run = Run(("mlir-opt", "input.mlir", "--pass-pipeline=any(cse)", "-o", "output"), 0, "", "", 0)
    assert command_of(run) == "mlir-opt repro.mlir '--pass-pipeline=any(cse)'"


def test_long_values_go_in_a_file_and_programs_are_not_handed_on():
    values = f"--input=30000xf32={'1 ' * 30_000}"
    commands = [Command("iree-compile"), Command("iree-run-module", ("--function=f", values))]
    files = folder("IREE 3", commands, dict.fromkeys(("x.npy", "json.py", ".profile", "libmlir_x.so.1"), b""))
    assert files.keys() == {"x.npy", FLAGS, SCRIPT, NOTES}
    assert files[SCRIPT].endswith(b"--module=repro.vmfb --flagfile=values.flags --function=f\n")
    assert files[FLAGS] == f"{values}\n".encode()
    assert b"json.py" in files[NOTES]


def test_a_download_leaves_out_the_option_that_its_build_does_not_know(tmp_path, build):
    body = (
        (ROOT / "examples/f16-convolution.md")
        .read_text()
        .replace("iree-compile ", "iree-compile --iree-long-gone-option ")
    )
    options = Options(latest="3.6.0", bounds=("3.6.0", "3.6.0"))
    triager = Triager(Settings(cache_dir=CACHE_DIR), connect(f"sqlite:///{tmp_path}/t.db"), options)
    with triager.judged(Thread("It fails", (Post(body),)), options) as (verdict, investigation):
        for name, content in folders(investigation)["3.6.0"].items():
            (tmp_path / name).write_bytes(content)
    assert Assumed.REMOVED_FLAG in [assumption.code for assumption in verdict.assumptions]
    with on_path(triager.services.packages, build("iree", "3.6.0")) as environment:
        done = subprocess.run(["sh", SCRIPT], cwd=tmp_path, env=environment, **CAPTURED)
    assert "failed to legalize operation 'vector.bitcast'" in done.stdout


def test_show_passes_no_escape_in_a_file_name_to_the_terminal(triage, tmp_path):
    named = tmp_path / "\x1b]0;title\x07.md"
    assert "\x1b" not in triage("show", named, code=2).stderr
    named.write_text("It fails.")
    assert "\x1b" not in triage("show", named, code=2).stderr
