"""What may and may not be claimed, on real builds."""

from dataclasses import replace

import pytest

from reproducers.builds.model import Package
from reproducers.evaluate import options
from reproducers.evaluate.compiling import Baseline, CompileEvaluator
from reproducers.evaluate.evaluator import evaluator_for
from reproducers.model import (
    Assumed,
    Assumption,
    BuildUnavailable,
    Command,
    Expectation,
    Kind,
    Observation,
    Outcome,
    Reading,
    Reason,
    Report,
    Sighting,
    Stage,
    Status,
    Symptom,
)
from reproducers.search.choice import choose
from reproducers.search.plan import Plan
from reproducers.verdict import judge
from rules.translate import Translator

OLD, MIDDLE, NEW = "20230419.494", "3.6.0", "3.14.0"
CPU = Command("iree-compile", ("--iree-hal-target-backends=llvm-cpu",))
VULKAN = Command("iree-compile", ("--iree-hal-target-backends=vulkan-spirv",))
ON_VULKAN = Command("iree-run-module", ("--device=vulkan",))
WRONG = Symptom(Kind.WRONG_RESULT, Stage.RUN)
BITCAST = Symptom(
    Kind.DIAGNOSTIC, Stage.COMPILE, "a.mlir:2:10: error: failed to legalize operation 'vector.bitcast'"
)

CONV = """func.func @head(%i: tensor<1x8x34x34xf16>, %w: tensor<3x8x3x3xf16>, %o: tensor<1x3x32x32xf16>) -> tensor<1x3x32x32xf16> {
  %r = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%i, %w : tensor<1x8x34x34xf16>, tensor<3x8x3x3xf16>) outs(%o : tensor<1x3x32x32xf16>) -> tensor<1x3x32x32xf16>
  return %r : tensor<1x3x32x32xf16>
}"""
SQUARE = """func.func @square(%x: tensor<3xf32>) -> tensor<3xf32> {
  %two = arith.constant dense<2.0> : tensor<3xf32>
  %r = math.powf %x, %two : tensor<3xf32>
  return %r : tensor<3xf32>
}"""
ROW_SUM = """func.func @sum(%x: tensor<2x512xf32>, %acc: tensor<2xf32>) -> tensor<2xf32> {
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%x : tensor<2x512xf32>) outs(%acc : tensor<2xf32>) {
  ^bb0(%a: f32, %s: f32):
    %n = arith.addf %a, %s : f32
    linalg.yield %n : f32
  } -> tensor<2xf32>
  return %y : tensor<2xf32>
}"""


@pytest.fixture
def verdict(iree, build):
    def run(ir, commands, symptom, on=(OLD, MIDDLE, NEW), session=iree, version="", others=(), **more):
        sighting = Sighting("the opening post", None, version or on[0])
        reading = Reading(ir, tuple(commands), symptom, "the test", sighting=sighting, **more)
        readings = (*(replace(reading, ir=other) for other in others), reading)
        builds = tuple(build(session.toolchain.name, each) if isinstance(each, str) else each for each in on)
        return judge(choose(session, Report(session.toolchain.name, symptom, readings), Plan(builds)))[0]

    return run


def test_a_fixed_compile_error_with_wrong_values_is_not_closable(verdict):
    result = verdict(CONV, [VULKAN], BITCAST)
    assert (result.status, result.fixed, result.reached) == (Status.FIXED, (MIDDLE, NEW), Stage.RUN)
    assert (result.findings[0].code, result.findings[0].is_problem) == ("wrong-values", True)
    assert result.findings[0].mismatch.columns == ("index", "CPU", "lavapipe")
    assert not result.closable


def test_running_decides_between_candidates(verdict):
    result = verdict(CONV, [VULKAN], BITCAST, others=[SQUARE, "not IR at all"])
    assert "conv_2d" in result.upgraded.ir


def test_derived_ir_never_supports_fixed(verdict):
    result = verdict(CONV, [VULKAN], BITCAST, assumptions=(Assumption(Assumed.DERIVED_IR, "It is derived."),))
    assert (result.status, result.reason, result.fixed) == (Status.INCONCLUSIVE, Reason.DERIVED_IR, None)


def test_a_failure_that_ended_before_the_reported_version_is_not_the_fix(verdict):
    result = verdict(CONV, [VULKAN], BITCAST, version=NEW)
    assert (result.status, result.fixed) == (Status.INCONCLUSIVE, None)


def test_another_failure_is_not_the_reported_one(verdict):
    result = verdict(CONV, [VULKAN], replace(BITCAST, log="error: undefined symbol: exp2f"), on=[OLD, MIDDLE])
    assert (result.status, result.reason) == (Status.INCONCLUSIVE, Reason.OTHER_FAILURE)


def test_an_unquoted_error_is_taken_from_the_reporters_build(verdict):
    result = verdict(CONV, [VULKAN], replace(BITCAST, log=""))
    assert result.status is Status.FIXED
    assert "No error is quoted" in result.notes[0]


@pytest.mark.parametrize(
    ("ir", "command", "named"),
    [
        (SQUARE.replace("math.powf", "math.power_tower"), CPU, "math.power_tower"),
        (
            SQUARE.replace(
                "math.powf %x, %two : tensor<3xf32>",
                '"stablehlo.gone"(%x) : (tensor<3xf32>) -> tensor<3xf32>',
            ),
            CPU,
            "stablehlo.gone",
        ),
        (SQUARE, CPU.plus("--iree-go-much-faster"), "iree-go-much-faster"),
        (SQUARE, VULKAN.plus("--iree-vulkan-target=abacus"), "abacus"),
        (SQUARE, CPU.plus("--iree-preprocessing-pass-pipeline=builtin.module(no-such-pass)"), "no-such-pass"),
    ],
)
def test_a_rejection_is_neither_a_crash_nor_a_pass(verdict, ir, command, named):
    result = verdict(
        ir, [command], Symptom(Kind.CRASH, Stage.COMPILE, "Segmentation fault"), on=[MIDDLE, NEW]
    )
    assert (result.status, result.reason) == (Status.INCONCLUSIVE, Reason.UNKNOWN_SYNTAX)
    assert {seen.outcome for seen in result.timeline} == {Outcome.SKIP}
    assert named in result.unknown_syntax


def test_a_pipeline_that_ran_on_nothing_is_not_a_pass(verdict):
    command = Command(
        "iree-opt", ("--pass-pipeline=builtin.module(hal.executable(hal.executable.variant(cse)))",)
    )
    result = verdict(SQUARE, [command], BITCAST, on=[NEW])
    assert result.status is Status.INCONCLUSIVE
    assert "no hal.executable" in result.explanation


@pytest.mark.parametrize(
    ("direction", "names", "status"),
    [
        ("forward", "math.log10: math.log", Status.INCONCLUSIVE),
        ("backward", "math.log: math.log10", Status.REPRODUCES),
    ],
)
def test_a_lossy_rewrite_that_hides_the_bug_bounds_no_range(
    verdict, iree, tmp_path, direction, names, status
):
    entry = f"- {{id: other-log, lossy: {direction}, since: {{iree: 3.14.0}}, names: {{{names}}}, example: [{names.replace(':', ',')}]}}"
    (tmp_path / "rules.yaml").write_text(entry)
    session = replace(iree, translator=Translator([tmp_path / "rules.yaml"]))
    symptom = replace(BITCAST, log="iree-lld: error: undefined symbol: log10f")
    result = verdict(
        SQUARE.replace("math.powf %x, %two", "math.log10 %x"),
        [CPU],
        symptom,
        on=[MIDDLE, NEW],
        session=session,
    )
    assert {seen.outcome for seen in result.timeline} == {Outcome.FAIL, Outcome.SKIP}
    assert (result.status, result.introduced, result.fixed) == (status, None, None)


def test_a_latest_build_that_cannot_be_had_is_a_named_gap(verdict, build):
    def vanish(folder):
        raise BuildUnavailable("it was deleted")

    gone = replace(build("iree", NEW), name="9.9.9", compiler=Package("gone", vanish))
    result = verdict(CONV, [VULKAN], BITCAST, on=[MIDDLE, gone])
    assert (result.status, result.latest, result.gaps) == (Status.REPRODUCES, MIDDLE, ("9.9.9",))


@pytest.mark.parametrize(
    "expectation", [Expectation(values=("1 4 16",)), Expectation(wrong_values=("-1 -4 16",)), Expectation()]
)
def test_wrong_values_on_vulkan(verdict, expectation):
    result = verdict(
        SQUARE, [VULKAN, ON_VULKAN.plus("--input=3xf32=-1,-2,4")], WRONG, expectation=expectation
    )
    assert (result.status, result.fixed) == (Status.FIXED, (OLD, MIDDLE))
    assert result.timeline[0].mismatch.rows[0][-2:] == ("1", "-1")


def test_what_the_reporter_expects_does_not_apply_to_generated_inputs(verdict):
    result = verdict(SQUARE, [VULKAN, ON_VULKAN], WRONG, expectation=Expectation(values=("1 4 16",)))
    assert (result.status, result.fixed) == (Status.FIXED, (OLD, MIDDLE))


def test_lavapipe_never_shows_that_a_hardware_report_is_fixed(verdict):
    result = verdict(SQUARE, [VULKAN, ON_VULKAN], replace(WRONG, hardware="Adreno 740"))
    assert (result.status, result.reason, result.fixed) == (Status.INCONCLUSIVE, Reason.HARDWARE, None)
    assert "It ran on lavapipe, but the report is about Adreno 740" in result.explanation


def test_shaders_for_another_subgroup_size_are_not_trusted(verdict):
    result = verdict(
        ROW_SUM, [VULKAN.plus("--iree-vulkan-target=ampere"), ON_VULKAN], WRONG, on=[MIDDLE, NEW]
    )
    assert result.status is Status.INCONCLUSIVE
    assert "subgroups of 32" in result.explanation


def test_cuda_is_compiled_only(verdict):
    cuda = Command("iree-compile", ("--iree-hal-target-backends=cuda",))
    result = verdict(SQUARE, [cuda, Command("iree-run-module", ("--device=cuda",))], WRONG, on=[NEW])
    assert (result.status, result.reached) == (Status.INCONCLUSIVE, Stage.COMPILE)
    assert "compiled only" in result.explanation


@pytest.mark.parametrize(("second", "status"), [("4.0", Status.NOT_REPRODUCED), ("5.0", Status.REPRODUCES)])
def test_check_ops_are_really_checked(verdict, second, status):
    ir = "".join(
        f"""func.func @{name}() {{
  %x = util.unfoldable_constant dense<[1.0, 2.0]> : tensor<2xf32>
  %y = arith.addf %x, %x : tensor<2xf32>
  check.expect_almost_eq_const(%y, dense<[2.0, {value}]> : tensor<2xf32>) : tensor<2xf32>
  return
}}
"""
        for name, value in (("first", "4.0"), ("second", second))
    )
    assert (
        verdict(ir, [CPU, Command("iree-check-module", ("--device=local-task",))], WRONG, on=[NEW]).status
        is status
    )


def test_a_mistyped_pass_is_corrected_but_a_missing_one_is_not(verdict, mlir):
    def on_mlir(option):
        return verdict(
            SQUARE,
            [Command("mlir-opt", (option,))],
            Symptom(Kind.CRASH, Stage.COMPILE),
            on=["17.0.6", "21.1.8"],
            session=mlir,
        )

    corrected = on_mlir("-canonicalise")
    assert {seen.outcome for seen in corrected.timeline} == {Outcome.PASS}
    assert corrected.notes == ("--canonicalise was read as --canonicalize.",)
    assert on_mlir("-convert-xyz-to-spirv").reason is Reason.UNKNOWN_SYNTAX


@pytest.mark.parametrize(("expected", "status"), [("7", Status.NOT_REPRODUCED), ("8", Status.INCONCLUSIVE)])
def test_a_pipe_into_the_jit_runner(verdict, mlir, expected, status):
    ir = "func.func @main() {\n  %c = arith.constant 7 : i32\n  vector.print %c : i32\n  return\n}"
    commands = [
        Command(
            "mlir-opt",
            (
                "-convert-vector-to-llvm",
                "-convert-arith-to-llvm",
                "-convert-func-to-llvm",
                "-reconcile-unrealized-casts",
            ),
        ),
        Command(
            "mlir-cpu-runner",
            ("-e=main", "-entry-point-result=void", "-shared-libs=libmlir_c_runner_utils.so"),
        ),
    ]
    result = verdict(
        ir, commands, WRONG, on=["17.0.6", "21.1.8"], session=mlir, expectation=Expectation(output=expected)
    )
    assert (result.status, result.reached) == (status, Stage.RUN)
    assert len({seen.outcome for seen in result.timeline}) == 1


def test_an_unquoted_error_is_looked_for_in_the_run_when_it_compiles(verdict):
    result = verdict(
        SQUARE,
        [CPU, Command("iree-run-module", ("--input=5xf32=1",))],
        replace(BITCAST, log=""),
        on=[MIDDLE, NEW],
    )
    assert (result.status, result.kind) == (Status.REPRODUCES, Kind.RUNTIME_ERROR)


def test_a_device_that_does_not_open_is_a_skip(verdict, iree):
    device = iree.vulkan_device()
    absent = replace(device, properties=replace(device.properties, uuid="f" * 32))
    result = verdict(SQUARE, [VULKAN, ON_VULKAN], WRONG, session=replace(iree, vulkan_device=lambda: absent))
    assert {(seen.outcome, seen.detail) for seen in result.timeline} == {
        (Outcome.SKIP, "the device could not be set up")
    }


def test_another_failure_of_a_translated_dump_is_not_a_change(iree, build):
    reading = Reading(
        "// hal.executable\n" + SQUARE.replace("math.powf %x, %two", "math.log10 %x"),
        (Command("iree-compile", ("--iree-hal-target-backends=dylib-llvm-aot",)),),
        BITCAST,
        "",
    )
    seen = evaluator_for(iree, reading, Baseline()).evaluate(build("iree", NEW))
    assert (seen.outcome, seen.reason) == (Outcome.SKIP, Reason.OTHER_FAILURE)


@pytest.mark.parametrize(
    ("name", "known", "new"),
    [
        (
            "iree-flow-fuse-multi-use",
            ["iree-dispatch-creation-fuse-multi-use", "cse"],
            "iree-dispatch-creation-fuse-multi-use",
        ),
        ("convert-to-spirv", ["test-convert-to-spirv", "convert-gpu-to-spirv"], "test-convert-to-spirv"),
        ("iree-flow-tile", ["iree-spirv-tile"], ""),
        ("iree-codegen-tile-and-fuse", ["iree-spirv-tile-and-fuse", "iree-llvmcpu-tile-and-fuse"], ""),
    ],
)
def test_a_moved_option_is_found_in_the_help(name, known, new):
    assert options.new_name(name, known) == new


def test_swapped_labels_are_read_the_other_way_only_without_a_plain_word(verdict):
    swapped = Expectation(values=("-1 -4 16",), wrong_values=("1 4 16",))
    commands = [VULKAN, ON_VULKAN.plus("--input=3xf32=-1,-2,4")]
    result = verdict(SQUARE, commands, WRONG, expectation=swapped)
    assert (result.status, result.fixed, result.closable) == (Status.FIXED, (OLD, MIDDLE), False)
    assert (
        verdict(SQUARE, commands, WRONG, expectation=replace(swapped, is_plain=True)).status
        is Status.INCONCLUSIVE
    )


MASK_ERROR = Symptom(
    Kind.DIAGNOSTIC,
    Stage.COMPILE,
    "error: 'spirv.IAdd' op operand #0 must be 8/16/32/64-bit integer, but got 'i1'",
)


def layers_and_a_mask(element, count):
    """The sum of the masks fails to compile for Vulkan up to 3.11.0. The layers amplify any rounding."""
    kind, mask = f"tensor<32x32x{element}>", "tensor<4xi1>"
    layers = "".join(
        f"  %m{at} = linalg.matmul ins(%x{at}, %w : {kind}, {kind}) outs(%x{at} : {kind}) -> {kind}\n"
        f"  %g{at} = arith.mulf %m{at}, %gain : {kind}\n  %x{at + 1} = math.sin %g{at} : {kind}\n"
        for at in range(count)
    )
    return f"""func.func @main(%x0: {kind}, %w: {kind}, %a: {mask}, %b: {mask}) -> ({kind}, {mask}) {{
  %gain = arith.constant dense<3.3> : {kind}
{layers}  %sum = arith.addi %a, %b : {mask}
  return %x{count}, %sum : {kind}, {mask}
}}"""


def test_rounding_that_grows_is_not_called_wrong_values(verdict):
    reordering = VULKAN.plus("--iree-dispatch-creation-split-matmul-reduction=4")
    result = verdict(layers_and_a_mask("f32", 5), [reordering], MASK_ERROR, on=["3.11.0", NEW])
    assert (result.status, result.closable) == (Status.FIXED, True)
    assert "differ from the CPU backend, but rounding" in result.findings[0].text


def test_a_failed_check_of_the_reporters_is_never_put_down_to_rounding(verdict):
    reordering = VULKAN.plus("--iree-dispatch-creation-split-matmul-reduction=4")
    inputs = ("32x32xf32=0.3", "32x32xf32=0.7", "4xi8=1", "4xi8=0")
    checks = "--expected_output=32x32xf32=5", "--expected_output=(ignored)"
    run = ON_VULKAN.plus(*(f"--input={each}" for each in inputs), *checks)
    result = verdict(layers_and_a_mask("f32", 1), [reordering, run], MASK_ERROR, on=["3.11.0", NEW])
    assert (result.status, result.closable) == (Status.FIXED, False)
    assert result.findings[0].is_problem


def test_the_signature_is_that_of_the_reported_error_and_not_of_an_earlier_dispatch(verdict):
    result = verdict(layers_and_a_mask("f16", 2), [VULKAN], MASK_ERROR, on=["3.11.0", NEW])
    reported, latest = result.timeline
    assert (result.status, result.signature.ops) == (Status.CHANGED, ("spirv.IAdd",))
    assert "spirv.IAdd" in reported.log.partition("\n")[0]
    assert "vector.bitcast" in latest.detail


def test_an_unwanted_op_is_known_under_its_new_name(verdict, mlir):
    ir = """func.func @f(%t: tensor<4xf32>) -> memref<4xf32> {
  %m = bufferization.to_memref %t : memref<4xf32>
  return %m : memref<4xf32>
}"""
    result = verdict(
        ir,
        [Command("mlir-opt", ("--canonicalize",))],
        Symptom(Kind.WRONG_RESULT, Stage.COMPILE),
        on=["19.1.7", "21.1.8"],
        session=mlir,
        expectation=Expectation(unwanted_ops=("bufferization.to_memref",)),
    )
    assert (result.status, result.timeline[-1].detail) == (
        Status.REPRODUCES,
        "prints bufferization.to_buffer",
    )


def test_a_program_that_was_not_judged_rules_out_not_reproduced(verdict):
    crash = Symptom(Kind.CRASH, Stage.COMPILE)
    assert verdict(SQUARE, [CPU], crash, on=[NEW]).status is Status.NOT_REPRODUCED
    unknown = SQUARE.replace("math.powf", "math.power_tower")
    assert verdict(SQUARE, [CPU], crash, on=[NEW], others=[unknown]).status is Status.INCONCLUSIVE


def test_programs_that_were_left_out_for_a_hang_rule_out_not_reproduced(verdict):
    others = [SQUARE.replace("2.0", f"{number}.0") for number in (3, 4, 5)]
    result = verdict(SQUARE, [CPU], Symptom(Kind.HANG, Stage.COMPILE), on=[NEW], others=others)
    assert (result.status, result.assumptions[0].code) == (Status.INCONCLUSIVE, Assumed.READING_LIMIT)


def test_a_wait_that_is_little_longer_than_a_pass_shows_no_hang(verdict, monkeypatch):
    def timed(self, build, attempt=0, seconds=None):
        if build.name == NEW:
            return Observation(NEW, Outcome.PASS, seconds=pass_seconds)
        return Observation(build.name, Outcome.FAIL, f"did not finish in {seconds:.0f} s")

    monkeypatch.setattr(CompileEvaluator, "evaluate", timed)
    hang, pass_seconds = Symptom(Kind.HANG, Stage.COMPILE), 110
    result = verdict(SQUARE, [CPU], hang, on=[MIDDLE, NEW])
    assert (result.status, result.fixed) == (Status.INCONCLUSIVE, None)
    assert "`limits.seconds` is too close" in result.explanation
    pass_seconds = 10
    assert verdict(SQUARE, [CPU], hang, on=[MIDDLE, NEW]).status is Status.FIXED


@pytest.mark.parametrize(
    ("hardware", "status"), [("", Status.INCONCLUSIVE), ("lavapipe", Status.NOT_REPRODUCED)]
)
def test_lavapipe_clears_only_a_report_that_is_about_it(verdict, hardware, status):
    commands = [VULKAN, ON_VULKAN.plus("--input=3xf32=1,2,4")]
    right = Expectation(values=("1 4 16",))
    result = verdict(SQUARE, commands, replace(WRONG, hardware=hardware), on=[NEW], expectation=right)
    assert result.status is status
