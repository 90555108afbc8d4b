import pytest

from rules.model import Command, Kind, Stage
from rules.signatures import classify, describe, sharpen
from rules.signatures.program import characteristic_ops, route

IR = """
#map = affine_map<(d0) -> (d0)>
module attributes {spirv.target_env = #spirv.target_env<>, iree.abi.stub} {
  func.func @square(%x: tensor<3xf16>) -> tensor<3xf16> {  // Not math.exp.
    %two = arith.constant dense<2.0> : tensor<3xf16>
    %r = math.powf %x, %two : tensor<3xf16>
    %s = "mhlo.abs"(%r) {torch.onnx.axes = dense<1> : tensor<1xi64>} : (tensor<3xf16>) -> tensor<3xf16>
    return %s : tensor<3xf16>
  }
}
"""
VULKAN = [Command("iree-compile", ("--iree-hal-target-backends=vulkan",))]
CPU = [
    Command(
        "iree-compile", ("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu")
    )
]


def wrong(ir=IR, commands=VULKAN):
    return describe(Kind.WRONG_RESULT, Stage.RUN, ir, commands)


def test_a_wrong_result_is_named_by_its_ops_types_and_backend():
    assert wrong().title == "wrong result with math.powf, stablehlo.abs (f16) on vulkan-spirv"
    assert wrong().specific


def test_names_shapes_and_spellings_do_not_count():
    again = (
        IR.replace("3x", "?x8x").replace("square", "f").replace("%x", "%arg0").replace("mhlo", "stablehlo")
    )
    assert wrong(again, [Command("iree-compile", ("--iree-hal-target-device=vulkan[0]",))]).id == wrong().id


def test_ops_types_backend_kind_and_stage_count():
    others = [wrong(IR.replace("powf", "atan2")), wrong(IR.replace("f16", "f64")), wrong(commands=CPU)]
    others += [describe(Kind.HANG, stage, IR, VULKAN) for stage in (Stage.COMPILE, Stage.RUN)]
    assert len({signature.id for signature in (wrong(), *others)}) == 6


def test_only_a_shared_signature_is_sharpened():
    crash, link = classify("", 139), classify("error: undefined symbol: exp2f")
    assert sharpen(link, IR, CPU) == link
    assert sharpen(crash, "", ()) == crash and not crash.specific
    assert sharpen(crash, IR, CPU).specific
    assert sharpen(crash, IR, CPU).id != sharpen(crash, IR.replace("powf", "atan2"), CPU).id


def test_a_missing_target_depends_on_the_chip_and_not_on_the_program():
    missing = classify("error: missing GPU target in #hal.executable.target")

    def on(chip, ir):
        return sharpen(
            missing,
            ir,
            [Command("iree-compile", ("--iree-hal-target-device=cuda", f"--iree-cuda-target={chip}"))],
        ).id

    assert on("sm_90", IR) == on("sm_90", IR.replace("powf", "atan2")) != on("sm_20", IR)


def test_an_onnx_op_goes_by_its_own_name():
    assert characteristic_ops(
        '%0 = torch.operator "onnx.Constant"()\n%1 = torch.operator "onnx.Slice"(%0)'
    ) == ["onnx.Slice"]


@pytest.mark.parametrize(
    "arguments",
    [("-cse", "--allow-unregistered-dialect", "--canonicalize=top-down=true"), ("--pass-pipeline=builtin.module(func.func(cse,canonicalize{top-down=true}))",)],
)  # fmt: skip
def test_passes_are_the_route_however_they_are_given(arguments):
    assert route([Command("mlir-opt", arguments)]) == ["cse", "canonicalize"]
