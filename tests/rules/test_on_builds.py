"""The rules' examples, translated for real builds, verify there."""

import re

import pytest

from reproducers.sandbox.job import Job
from rules.model import Command, Release, version_key
from rules.translate import Translator, bundled_rules

TRANSLATOR = Translator()
RULES = [rule for rule in bundled_rules() if not rule.is_for_commands]


def programs(rule, release):
    """Both spellings if the rule leads to the release from either, else the one that it leads from."""
    sides = rule.example[:2]
    way = rule.direction(release.toolchain, version_key(release.version))
    if version_key(release.version) < rule.since[release.toolchain]:
        sides = sides if way and (way in rule.transforms or not rule.transforms) else sides[:1]
    for side in sides:
        text = side if rule.given is None else f"func.func @example({rule.given}) {{\n{side}\nreturn\n}}"
        yield TRANSLATOR.translate(text, [], release).ir


@pytest.mark.parametrize(
    ("toolchain", "version", "tool", "excused"),
    [
        ("iree", "3.14.0", "iree-opt", {"vector-matrix-ops"}),
        ("iree", "3.6.0", "iree-opt", set()),
        ("mlir", "21.1.8", "mlir-opt", set()),
        ("mlir", "17.0.6", "mlir-opt", {"shard-dialect", "tosa-condition-type", "transform-tile-sizes"}),
    ],
)
def test_examples_verify(request, build, toolchain, version, tool, excused):
    """`excused` rules are about ops that the build lacks, or spells in a way that no rule knows."""
    release = Release(toolchain, version)
    rules = [rule for rule in RULES if toolchain in rule.since and rule.id not in excused]
    parts = [(rule.id, program) for rule in rules for program in programs(rule, release)]
    text = "\n// -----\n".join(program for _, program in parts)
    job = Job((tool, "--split-input-file", "in.mlir"), {"in.mlir": text.encode()})
    run = request.getfixturevalue(toolchain).runner.run(build(toolchain, version), job)
    assert (run.code, re.findall(".*error.*\n.*", run.stderr)) == (0, [])


TODAY = """
func.func @main(%a: tensor<2x4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.slice %a [0:2, 0:4:2] : (tensor<2x4xf32>) -> tensor<2x2xf32>
  %1 = "stablehlo.transpose"(%0) <{permutation = array<i64: 1, 0>}> : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}"""
OF_2022 = """
func @main(%a: tensor<2x4xf32>) -> tensor<2x2xf32> {
  %p = "tosa.const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tosa.slice"(%a) {start = [0, 1], size = [2, 2]} : (tensor<2x4xf32>) -> tensor<2x2xf32>
  %1 = "tosa.transpose"(%0, %p) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %2 = "tosa.negate"(%1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "tosa.clamp"(%2) {min_fp = -6.5 : f32, max_fp = 0.0 : f32, min_int = 0, max_int = 0} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}"""


@pytest.mark.parametrize("version", ["20230419.494", "3.6.0", "3.14.0"])
@pytest.mark.parametrize(
    ("ir", "compile_options", "run_options", "expected"),
    [
        (
            TODAY,
            "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu",
            "--device=local-sync --function=main",
            "[1 5][3 7]",
        ),
        (
            OF_2022,
            "-iree-mlir-to-vm-bytecode-module -iree-hal-target-backends=dylib-llvm-aot -iree-input-type=tosa",
            "--driver=dylib --entry_function=main",
            "[-2 -6][-3 -6.5]",
        ),
    ],
    ids=["today", "2022"],
)
def test_a_program_computes_the_same_on_any_build(
    iree, build, version, ir, compile_options, run_options, expected
):
    commands = [
        Command("iree-compile", tuple(compile_options.split())),
        Command("iree-run-module", tuple(run_options.split())),
    ]
    form = TRANSLATOR.translate(ir, commands, Release("iree", version))
    compiler, runner = ((command.tool, *command.args) for command in form.commands)
    release = build("iree", version)
    module = iree.runner.run(release, Job((*compiler, "in.mlir", "-o=output"), {"in.mlir": form.ir.encode()}))
    assert module.code == 0, module.stderr
    argv = (*runner, "--module=in.vmfb", "--input=2x4xf32=1 2 3 4 5 6 7 8")
    assert f"2x2xf32={expected}" in iree.runner.run(release, Job(argv, {"in.vmfb": module.output})).stdout
