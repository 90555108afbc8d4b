"""Reports that once led to a false claim or a leak, through the command line."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from bot.config import Settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.evaluate.compiler import Compiler
from reproducers.extract import read_report
from reproducers.extract.files import read_file
from reproducers.model import Command, Post, Thread
from tests.conftest import CACHE_DIR, CASES, ROOT
from tests.reproducers.extract.threads import COMPILE, IR, RUN, fence, spelt

INPUTS = ROOT / "tests/inputs"
OLD_IREE = ("--latest", "20230419.494")
EXP2 = CASES / "iree/exp2-undefined-symbol/issue.json"


@pytest.fixture
def rerun(triage, tmp_path):
    def run(text, *options):
        (tmp_path / "report.md").write_text(text)
        return triage("rerun", tmp_path / "report.md", "--json", *options).json

    return run


def codes(verdict):
    return {assumption["code"] for assumption in verdict["assumptions"]}


def test_a_location_prints_no_file_of_the_host(triage, tmp_path):
    (tmp_path / "planted.txt").write_text("first\nhunter2\n")
    licence = next(Path("/usr/share").glob("*licenses/**/GPL*"))
    secrets = {
        tmp_path / "planted.txt": "hunter2",
        Path("/etc/passwd"): ":x:",
        licence: licence.read_text().splitlines()[1].strip(),
    }
    for path, secret in secrets.items():
        text = (
            (INPUTS / "location-names-a-file.md").read_text().replace("/usr/src/app/planted.txt", str(path))
        )
        (tmp_path / "report.md").write_text(text.replace("LLVM 22", "LLVM 21"))
        said = triage("rerun", tmp_path / "report.md", "--json", "--latest", "21.1.8")
        logs = [
            triage("show", tmp_path / "report.md", "--log", seen["build"]).stdout
            for seen in said.json["timeline"][-2:]
        ]
        assert said.json["status"] == "reproduces"
        assert secret not in said.stdout + said.stderr + "".join(logs)


def test_a_check_that_fails_is_the_failure(rerun):
    said = rerun(
        f"It fails when it is run, on IREE 3.14.0.{fence(IR)}"
        + fence(f"{COMPILE}\n{RUN} --expected_output=3xf32=2,4,7")
    )
    assert (said["status"], said["witness"]["is_strong"]) == ("reproduces", False)


def test_filecheck_stays_in_force(triage, tmp_path):
    assert (
        triage("rerun", INPUTS / "filecheck-fails.mlir", "--json", *OLD_IREE).json["status"] == "reproduces"
    )
    mended = (
        (INPUTS / "filecheck-fails.mlir").read_text().replace("this_text_is_never_printed", "flow.dispatch")
    )
    (tmp_path / "a.mlir").write_text(mended)
    assert triage("rerun", tmp_path / "a.mlir", "--json", *OLD_IREE).json["status"] == "not-reproduced"


def test_a_file_that_an_option_names_is_used_or_assumed_away(rerun, tmp_path):
    program = IR.replace("arith.addf %x, %x", "math.exp2 %x")
    report = f"IREE 20230404.479 fails.{fence(program)}{fence('iree-compile a.mlir --iree-hal-target-backends=vmvx --flagfile=/my/cpu.txt')}"
    report += fence("iree-lld: error: undefined symbol: exp2f")
    said = rerun(report, *OLD_IREE)
    assert (said["status"], codes(said)) == ("inconclusive", {"dropped-flag"})
    (tmp_path / "cpu.txt").write_text("# Ours\r\n--iree-hal-target-backends=llvm-cpu\r\n")
    said = rerun(report.replace(" --iree-hal-target-backends=vmvx", ""), *OLD_IREE)
    assert (said["status"], said["closable"]) == ("fixed", True)
    assert said["upgraded"]["commands"][0]["args"] == ["--iree-hal-target-backends=llvm-cpu"]


def test_another_projects_tool_is_named(rerun):
    said = rerun(f"This crashes.{fence(IR)}{fence('circt-opt --cse a.mlir')}", "--latest", "17.0.6")
    assert (said["status"], said["reason"]) == ("inconclusive", "unsupported-tool")
    assert "Unsupported tool: circt-opt" in said["explanation"]


def test_our_own_log_is_never_shown_as_reported(triage):
    said = triage("rerun", INPUTS / "local-file-no-range.mlir", "--json", "--latest", "20230524.529").json
    assert (said["introduced"], said["reported_log"]) == (["20230404.479", "20230419.494"], "")
    assert "Reported:" not in said["comment"]


def test_inputs_that_may_break_a_precondition_keep_no_issue_open(rerun):
    program = """func.func @f(%x: tensor<3xf32>, %n: tensor<i32>) -> tensor<3xf32> {
  %zero = arith.constant 0 : i32
  %v = tensor.extract %n[] : tensor<i32>
  %ok = arith.cmpi eq, %v, %zero : i32
  cf.assert %ok, "only zero"
  return %x : tensor<3xf32>
}"""
    said = rerun(
        fence(program)
        + fence(COMPILE)
        + fence("error: failed to legalize operation 'cf.assert'")
        + "IREE 3.14.0"
    )
    assert [(finding["code"], finding["is_problem"]) for finding in said["findings"]] == [("not-run", False)]


def test_values_typed_out_by_the_thousand_are_run(rerun):
    program = IR.replace("3xf32", "30000xf32")
    run = f'iree-run-module --module=a.vmfb --input="30000xf32={" ".join(["1.25"] * 30000)}" --expected_output=30000xf32=2.5'
    assert (
        rerun(f"Wrong values on IREE 3.14.0.{fence(program)}{fence(f'{COMPILE}{chr(10)}{run}')}")["status"]
        == "not-reproduced"
    )


def test_a_model_runs_from_beside_its_report_and_from_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "bug.zip", "w") as archive:
        for file in (INPUTS / "model-beside-report").iterdir():
            archive.write(file, f"bug/{file.name}")
    subjects = INPUTS / "model-beside-report/report.md", INPUTS / "model-beside-report", tmp_path / "bug.zip"
    first, *others = (read_report(read_file(subject), None).readings[0] for subject in subjects)
    assert all((other.model, other.commands) == (first.model, first.commands) for other in others)
    options = Options("3.14.0", bounds=("3.14.0",) * 2)
    triager = Triager(Settings(cache_dir=CACHE_DIR), connect(f"sqlite:///{tmp_path}/t.db"), options)
    assert triager.triage(read_file(tmp_path / "bug.zip"), options).status == "reproduces"


@pytest.mark.parametrize("name", ["20240410.859", "3.6.0", "3.14.0"])
def test_a_release_imports_a_model_whichever_python_it_was_built_for(iree, build, name):
    model = (INPUTS / "model-beside-report/net.onnx").read_bytes()
    run = Compiler(iree, build("iree", name)).run(Command("iree-import-onnx"), model)
    assert (run.code, run.stderr) == (0, "")
    assert b'torch.operator "onnx.Conv"' in run.output


def test_a_command_that_passes_does_not_answer_for_another_that_fails(rerun):
    body = json.loads((ROOT / "tests/hard-cases/mlir/two-steps-file-names-differ/issue.json").read_text())[
        "body"
    ]
    without_log = body[: body.index("The second one fails")]
    assert rerun(f"{without_log}The second one fails.")["status"] in ("fixed", "inconclusive")


def test_an_output_that_keeps_what_was_lost_is_not_the_reported_one(rerun):
    program = "util.global @w = dense_resource<w> : tensor<1xf32>"
    blob = '{-#\n  dialect_resources: {\n    builtin: {\n      w: "0x040000000000803F"\n    }\n  }\n#-}'
    verdict = rerun(
        f"# Dialect resources are dropped\nWith IREE 3.11.0:{fence(f'{program}{chr(10)}{blob}')}"
        f"{fence('iree-compile --compile-to=input a.mlir')}The output I get is{fence(program)}which is wrong."
    )
    assert (verdict["status"], verdict["fixed"]) == ("fixed", ["3.11.0", "3.12.0"])


def test_our_own_dump_does_not_turn_an_error_into_a_crash(rerun):
    program = """func.func @first(%a: i1, %b: i1) -> i1 {
  return %b : i1
}
func.func @caller(%a: i1) -> i1 {
  %true = arith.constant true
  %r = call @first(%true, %a) : (i1, i1) -> i1
  return %r : i1
}"""
    error = "a.mlir:6:8: error: null operand found"
    verdict = rerun(
        f"LLVM 20.1.8:{fence(program)}`mlir-opt --remove-dead-values`{fence(error)}", "--latest", "20.1.8"
    )
    assert (verdict["status"], verdict["kind"]) == ("reproduces", "diagnostic")


def test_a_crash_that_only_a_build_with_assertions_shows(rerun):
    case = json.loads((ROOT / "tests/hard-cases/mlir/silent-assert-live/issue.json").read_text())
    reading = read_report(Thread("", (Post(case["body"]),)), None).readings[0]
    verdict = rerun(
        f"# A crash\nWith LLVM 22.1.8, `{spelt(reading)}` crashes on this:{fence(reading.ir)}",
        "--latest",
        "22.1.8",
    )
    assert (verdict["status"], verdict["latest"], verdict["introduced"]) == ("reproduces", "22.1.8+xtc", None)


def test_a_what_if_run_leaves_the_standing_verdict(triage, iree, tmp_path):
    shutil.copy(EXP2, tmp_path / "issue.json")
    what_if = ("rerun", tmp_path / "issue.json", "--json", "--latest", "20230404.479")
    assert triage(*what_if).json["status"] == "reproduces"
    assert (
        triage("show", tmp_path / "issue.json", "--json").json["status"] == "reproduces"
    )  # There is no other.
    assert triage("report", "--json").json["issues"]["now"] == 0
    assert (
        triage(
            "rerun", tmp_path / "issue.json", "--json", "--latest", f"v{iree.source.releases[-1].name}"
        ).json["is_what_if"]
        is False
    )
    triage(*what_if)
    assert triage("show", tmp_path / "issue.json", "--json").json["status"] == "fixed"


def test_one_command_that_passes_does_not_fix_a_report_of_two(tmp_path):
    ir = """func.func @main(%a: tensor<4xi1>, %b: tensor<4xi1>, %x: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xf32>) {
  %sum = arith.addi %a, %b : tensor<4xi1>
  %whole = math.trunc %x : tensor<4xf32>
  return %sum, %whole : tensor<4xi1>, tensor<4xf32>
}"""
    vulkan, cpu = (
        f"iree-compile a.mlir --iree-hal-target-backends={name}" for name in ("vulkan-spirv", "llvm-cpu")
    )
    body = f"With IREE 3.11.0:{fence(ir)}This fails:{fence(vulkan)}And this fails too:{fence(cpu)}"
    options = Options("3.14.0", bounds=("3.11.0", "3.14.0"))
    triager = Triager(Settings(cache_dir=CACHE_DIR), connect(f"sqlite:///{tmp_path}/t.db"), options)
    verdict = triager.triage(Thread("It does not compile", (Post(body),), path="a.md"), options)
    assert verdict.witness
    assert verdict.status != "fixed"
    assert "truncf" in verdict.explanation + verdict.timeline[-1].detail
