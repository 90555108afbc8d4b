import random

import pytest

from benchmarks.real_lit import false_claims
from bot.config import LimitSettings, Settings
from bot.triager import Options, Triager
from db.engine import connect
from reproducers.evaluate import pipelines
from reproducers.extract.files import read_file
from reproducers.model import Command, Layer, Post, Thread
from reproducers.reduce.program import without_locations
from tests.conftest import CACHE_DIR, CASES, ROOT
from tests.reproducers.extract.threads import fence


@pytest.fixture(scope="module")
def triager(tmp_path_factory):
    engine = connect(f"sqlite:///{tmp_path_factory.mktemp('explain')}/triage.db")
    return Triager(Settings(cache_dir=CACHE_DIR), engine, Options())


def report(title, body):
    return Thread(title, (Post(body),), path=title)


@pytest.mark.slow
def test_a_finding_is_explained_and_comes_with_an_issue_that_the_bot_can_read(triage, tmp_path):
    said = triage("explain", ROOT / "examples/f16-convolution.md", "--json", "--latest", "3.14.0").json
    cause, best = said["cause"], said["workarounds"][0]
    assert (cause["op"], cause["line"], cause["pass"]) == ("linalg.conv_2d_nchw_fchw", 2, None)
    assert cause["dispatch"].startswith("to_rgb_dispatch_0")
    assert (best["flags"], best["needs_other_hardware"]) == (["--iree-vulkan-target=valhall4"], True)
    assert said["finding"]
    (tmp_path / "new.md").write_text(said["issue"])
    options = Options("3.14.0")
    triager = Triager(Settings(cache_dir=CACHE_DIR), connect(f"sqlite:///{tmp_path}/t.db"), options)
    reading = triager.read(read_file(tmp_path / "new.md"), options).readings[0]
    assert (reading.kind, reading.sighting.version) == ("wrong-result", "3.14.0")
    assert "conv_2d_nchw_fchw" in reading.ir


VECTOR, HALVES = "!torch.vtensor<[2],f32>", "!torch.vtensor<[2],f16>"
MODEL = f"""func.func @main(%x: {VECTOR}) -> {HALVES} attributes {{torch.onnx_meta.opset_version = 17 : si64}} {{
  %w = torch.operator "onnx.Constant"() {{torch.onnx.value = dense_resource<w> : tensor<2xf32>}} : () -> {VECTOR}
  %sum = torch.operator "onnx.Add"(%x, %w) : ({VECTOR}, {VECTOR}) -> {VECTOR}
  %half = torch.operator "onnx.Cast"(%sum) {{torch.onnx.to = 10 : si64}} : ({VECTOR}) -> {HALVES}
  return %half : {HALVES}
}}
{{-# dialect_resources: {{builtin: {{w: "0x040000000000803F00000040"}}}} #-}}"""


def test_a_model_is_cut_with_its_weights_down_to_the_cast(triager):
    commands = (
        "iree-compile net.mlir --iree-hal-target-device=vulkan -o v.vmfb\n"
        "iree-run-module --module=v.vmfb --device=vulkan --input=2xf32=0.5,1.5 --expected_output=2xf16=1.5,3.5"
    )
    thread = report("Wrong results on Vulkan", f"With IREE 3.14.0.{fence(commands)}{fence(MODEL)}")
    options = Options("3.14.0", bounds=("3.14.0",) * 2)
    test = triager.reduce(thread, options, 120)
    assert test.count("torch.operator") == 1
    assert '"onnx.Cast"' in test
    assert len(test) < 1500
    assert "Passes on 3.14.0 with --iree-hal-target-backends=llvm-cpu" in test
    assert false_claims(test, triager.services, "iree") == []


def test_an_error_gets_its_pass_its_layer_and_the_ir_before_the_pass(triager):
    thread = read_file(CASES / "vulkan/addi-i1-mask/issue.json")
    found = triager.explain(thread, Options("3.14.0", bounds=("3.11.0", "3.12.0")), 120, only_reported=True)
    cause = found.cause
    assert (cause.build, cause.pass_name, cause.layer) == (
        "3.11.0",
        "iree-convert-to-spirv",
        Layer.CODE_GENERATION,
    )
    assert cause.op in ("arith.addi", "linalg.generic")
    assert cause.reproducer.startswith("// RUN: iree-opt %s '--pass-pipeline=builtin.module(hal.executable(")
    assert "3.12.0" in [each.release for each in found.workarounds]


def test_a_failure_that_needs_two_ops_names_both(triager):
    thread = read_file(CASES / "iree/torch-cumsum-unbounded-alloca/issue.json")
    cause = triager.explain(
        thread, Options("3.14.0", bounds=("3.3.0", "3.4.0")), 60, only_reported=True
    ).cause
    assert "at torch.aten.to.dtype (line 7) together with torch.aten.cumsum (line 8)" in cause.summary


def test_parts_run_without_an_option_that_the_build_refuses(triager):
    thread = read_file(ROOT / "tests/hard-cases/iree/compiler-flag-on-run-line/issue.json")
    cause = triager.explain(thread, Options("3.14.0", bounds=("3.14.0",) * 2), 60, only_reported=True).cause
    assert cause.op == "math.powf"


def test_no_op_is_blamed_for_what_any_program_does(triager):
    found = triager.explain(
        read_file(CASES / "iree/cuda-sm90-missing-target-python/issue.json"), Options(), 3
    )
    assert found.cause.op is None
    assert "no op is to blame" in found.cause.evidence[0]


def test_the_pass_that_miscompiles_is_told_from_the_lowerings(triager):
    thread = read_file(ROOT / "tests/hard-cases/mlir/runner-in-shell-variable/issue.json")
    found = triager.explain(thread, Options("21.1.8", bounds=("21.1.8",) * 2), 120)
    assert found.cause.pass_name == "affine-loop-invariant-code-motion"
    assert found.workarounds[0].text.startswith("Leave out the pass affine-loop-invariant-code-motion.")


def test_the_pass_that_never_ends_is_named(triager):
    impatient = Settings(cache_dir=CACHE_DIR, limits=LimitSettings(seconds=1))
    triager = Triager(impatient, triager.engine, Options())
    thread = read_file(CASES / "mlir/branch-cycle-hang/issue.json")
    cause = triager.explain(thread, Options("22.1.8", bounds=("21.1.8", "22.1.8")), 1).cause
    assert cause.pass_name == "canonicalize"
    assert cause.reproducer.startswith("// RUN: mlir-opt %s -canonicalize\n")


def test_rounding_that_grows_is_blamed_on_no_op(triager):
    kind, steps = "tensor<64xf32>", 4
    ops = "".join(
        f"  %e{at} = math.exp %x{at} : {kind}\n  %m{at} = arith.mulf %e{at}, %gain : {kind}\n  %x{at + 1} = math.sin %m{at} : {kind}\n"
        for at in range(steps)
    )
    ir = f"func.func @main(%x0: {kind}) -> {kind} {{\n  %gain = arith.constant dense<37.3> : {kind}\n{ops}  return %x{steps} : {kind}\n}}"
    given = ",".join(f"{random.Random(at).uniform(0.1, 0.9):.5f}" for at in range(64))
    commands = f"iree-compile a.mlir --iree-hal-target-backends=vmvx -o a.vmfb\niree-run-module --module=a.vmfb --device=local-sync --input=64xf32={given}"
    body = f"The CPU is right, and VMVX gives wrong values with IREE 3.14.0.\n\n```mlir\n{ir}\n```\n\n```\n{commands}\n```"
    cause = triager.explain(
        report("Wrong values", body), Options("3.14.0", bounds=("3.14.0",) * 2), 120
    ).cause
    assert cause.op is None
    assert "rounding that grows" in cause.evidence[0]


def test_a_pass_is_taken_out_of_a_pipeline_with_its_comma():
    commands = (
        Command(
            "mlir-opt",
            ("--pass-pipeline=builtin.module(func.func(cse, canonicalize{a=1,2}),inline)", "--sccp"),
        ),
    )
    steps = pipelines.steps(commands)
    assert [step.name for step in steps] == ["cse", "canonicalize", "inline", "sccp"]
    assert pipelines.without(commands, steps[1:])[0].args == (
        "--pass-pipeline=builtin.module(func.func(cse ))",
    )


def test_locations_go_and_lines_stay():
    ir = '#loc1 = loc("m.py":1:2)\n%0 = a.b %x : f32 loc(fused["(", #loc1])\n%1 = memref.alloc() loc(#loc1)\n'
    assert without_locations(ir) == "\n%0 = a.b %x : f32\n%1 = memref.alloc()\n"


def test_rounding_is_ruled_out_only_where_inputs_could_be_nudged(triager):
    ir = """func.func @main(%a: tensor<3xi8>) -> tensor<3xi8> {
  %sum = arith.addi %a, %a : tensor<3xi8>
  return %sum : tensor<3xi8>
}"""
    commands = "iree-compile a.mlir --iree-hal-target-backends=vulkan-spirv -o a.vmfb\niree-run-module --module=a.vmfb --device=vulkan --input=3xi8=1,2,3"
    body = f"The CPU is right, and Vulkan gives wrong values with IREE 3.14.0.\n\n```mlir\n{ir}\n```\n\n```\n{commands}\n```"
    cause = triager.explain(
        report("Wrong values", body), Options("3.14.0", bounds=("3.14.0",) * 2), 120
    ).cause
    assert cause.op == "arith.addi"
    assert not any("no rounding" in each for each in cause.evidence)


def test_a_workaround_claims_no_agreement_for_a_program_that_returns_nothing(triager):
    ir = """func.func @main(%a: tensor<4xi1>, %b: tensor<4xi1>) {
  %sum = arith.addi %a, %b : tensor<4xi1>
  %kept = util.optimization_barrier %sum : tensor<4xi1>
  return
}"""
    log = "error: 'spirv.IAdd' op operand #0 must be 8/16/32/64-bit integer, but got 'i1'"
    body = f"With 3.11.0:\n\n```mlir\n{ir}\n```\n\n```\niree-compile a.mlir --iree-hal-target-backends=vulkan-spirv\n{log}\n```"
    found = triager.explain(report("It fails", body), Options("3.11.0", bounds=("3.11.0",) * 2), 120)
    assert found.workarounds[-1].text.endswith("It then runs. It gives no values that could be checked.")
