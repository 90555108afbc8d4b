import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.model import Command, Release
from rules.tokens import MAX_NESTING, NestingError, tokenize
from rules.translate import Translator, bundled_rules

TRANSLATOR = Translator()
EXAMPLES = [text for rule in bundled_rules() if not rule.is_for_commands for text in rule.example]
RELEASES = ["mlir 14.0.6", "mlir 17.0.6", "mlir 22.1.8", "iree 20230209.425", "iree 3.2.0", "iree 3.14.0"]


def translate(release, ir="", command=""):
    tool, *args = shlex.split(command) or [""]
    return TRANSLATOR.translate(ir, [Command(tool, tuple(args))] if tool else [], Release(*release.split()))


def test_strings_comments_and_longer_names_are_left_alone():
    untouched = ' {note = "spv.IAdd func @", myspv.a} @spv.f %spv.v loc("spv.IAdd"("f.py":1:1)) // spv.IAdd func @f\r\n'
    result = translate("mlir 22", f'"spv.IAdd"() : !spv.ptr<f32>{untouched}')
    assert result.ir == f'"spirv.IAdd"() : !spirv.ptr<f32>{untouched}'
    assert [rewrite.summary for rewrite in result.rewrites] == ["spv. → spirv."]


def test_a_comment_inside_a_rewritten_op_does_not_swallow_it():
    result = translate("mlir 22", "linalg.fill(%a, // value\n %b) {x // unit\n} : f32, memref<f32>")
    assert result.ir == "linalg.fill {x // unit\n} ins(%a : f32) outs(%b : memref<f32>)"


def test_large_constants_come_back_whole():
    values = ", ".join(map(str, range(1000)))
    ir = f'%0 = mhlo.constant dense<[{values}]> : tensor<1000xi32>\n%1 = mhlo.constant dense<"0x{"AB" * 99}"> : tensor<99xi8>'
    assert translate("iree 3.14.0", ir).ir == ir.replace("mhlo", "stablehlo")


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ("mlir 13.0.1", "spv.GLSL.Exp"),
        ("mlir 15.0.6", "spv.GL.Exp"),
        ("mlir 18.1.0", "spirv.GL.Exp"),
        ("iree 3.15.0", "spirv.GL.Exp"),
    ],
)
@pytest.mark.parametrize("written", ["spv.GLSL.Exp", "spv.GL.Exp", "spirv.GL.Exp"])
def test_any_spelling_becomes_the_one_that_the_release_takes(written, release, expected):
    result = translate(release, f"%0 = {written} %a : f32")
    assert result.ir == f"%0 = {expected} %a : f32"
    assert bool(result.rewrites) == (written != expected)


def test_attributes_that_a_front_end_wrote_keep_their_names():
    ir = 'module attributes {mhlo.num_partitions = 1 : i32, "mhlo.sharding" = "x", mhlo.frozen, a.b} {}'
    assert translate("iree 3.14.0", ir).rewrites == ()


def test_each_part_of_a_split_file_has_its_own_aliases():
    part = "!m = memref<{0}xf32>\n%0 = bufferization.to_tensor %a : !m{1}\n"
    result = translate("mlir 20", "// -----\n".join(part.format(size, "") for size in (2, 3)))
    assert result.ir == "// -----\n".join(part.format(size, f" to tensor<{size}xf32>") for size in (2, 3))


def test_a_constant_of_another_function_is_not_taken_for_an_argument():
    ir = """func.func @f() { %p = arith.constant dense<[1, 0]> : tensor<2xi32> return }
    func.func @g(%a: tensor<2x2xf32>, %p: tensor<2xi32>) {
      %0 = "tosa.transpose"(%a, %p) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32> return }"""
    assert translate("iree 3.14.0", ir).ir == ir


def test_an_inner_loop_is_rewritten_when_the_outer_needs_nothing():
    loop = "scf.parallel (%i) = (%a) to (%b) step (%c) {{ {} }}"
    result = translate("mlir 22", loop.format(loop.format("scf.yield")))
    assert result.ir == loop.format(loop.format("scf.reduce"))


def test_a_transposed_matmul_in_generic_form_is_not_left_to_lose_its_maps():
    maps = ", ".join(f"affine_map<(a, b, c) -> ({axes})>" for axes in ("a, c", "b, c", "a, b"))
    ir = f'%0 = "linalg.matmul"(%a, %a, %a) <{{indexing_maps = [{maps}]}}> ({{ }}) : (!t, !t, !t) -> !t'
    assert (
        translate("iree 3.0.0", ir).ir
        == '%0 = "linalg.matmul_transpose_b"(%a, %a, %a) ({ }) : (!t, !t, !t) -> !t'
    )


@pytest.mark.parametrize(("bindings", "lossy"), [((0, 1), False), ((0, 2), True)])
def test_a_layout_is_lossy_only_where_it_is_made_up(bindings, lossy):
    ir = "\n".join(
        f"%{n} = hal.interface.binding.subspan set(0) binding({n}) type(storage_buffer) : !t"
        for n in bindings
    )
    assert [rewrite.lossy for rewrite in translate("iree 3.14.0", ir).rewrites] == [lossy]


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ("mlir 14", "builtin.func(cse,convert-scf-to-std{a=1}),convert-memref-to-llvm"),
        ("mlir 22", "builtin.module(func.func(cse,convert-scf-to-cf{a=1}),finalize-memref-to-llvm)"),
    ],
)
def test_the_pipeline_of_a_crash_reproducer(release, expected):
    ir = 'module {{}}\n{{-# external_resources: {{ mlir_reproducer: {{\n  pipeline: "{}", verify_each: true }} }} #-}}'
    written = "func.func(cse,convert-scf-to-cf{a=1}),convert-memref-to-llvm"
    assert translate(release, ir.format(written)).ir == ir.format(expected)


VULKAN = "iree-compile -O3 --iree-hal-target-device=vulkan -iree-vulkan-target={} --x"
OLD_VULKAN = "iree-compile -O3 --iree-hal-target-backends=vulkan-spirv -iree-vulkan-target-triple={} --x"


@pytest.mark.parametrize(
    ("release", "written", "expected"),
    [
        ("iree 20230209.425", VULKAN.format("rdna3"), OLD_VULKAN.format("rdna3-unknown-linux")),
        ("iree 20240724.964", VULKAN.format("rdna3"), OLD_VULKAN.format("rdna3")),
        ("iree 20230209.425", VULKAN.format("sm_89"), OLD_VULKAN.format("sm_89")),
        ("iree 3.14.0", VULKAN.format("rdna3-unknown-linux"), None),
        (
            "iree 3.14.0",
            "iree-compile --iree-vulkan-target-triple=rdna2-5700xt-windows",
            "iree-compile --iree-vulkan-target=rdna2",
        ),
        ("iree 3.11.0", "iree-compile --iree-rocm-waves-per-eu=2 --iree-hip-target=gfx942", None),
        ("iree 3.10.0", "iree-compile --iree-rocm-waves-per-eu=2", "iree-compile --iree-hip-waves-per-eu=2"),
        (
            "iree 3.14.0",
            "iree-compile --iree-rocm-target-chip=gfx90a",
            "iree-compile --iree-rocm-target=gfx90a",
        ),
        ("iree 20230209.425", "iree-compile --iree-input-type=auto", "iree-compile"),
        (
            "iree 3.14.0",
            "iree-compile --iree-llvmcpu-enable-microkernels",
            "iree-compile --iree-llvmcpu-enable-ukernels=all",
        ),
        (
            "mlir 22",
            "mlir-opt -pass-pipeline=any(convert-linalg-to-llvm,cse,convert-linalg-to-llvm)",
            "mlir-opt -pass-pipeline=any(cse)",
        ),
        (
            "mlir 22",
            "mlir-opt -pass-pipeline=cse,inline",
            "mlir-opt -pass-pipeline=builtin.module(cse,inline)",
        ),
        ("mlir 22", "mlir-opt --no-implicit-module -pass-pipeline=func.func(cse)", None),
    ],
)
def test_commands(release, written, expected):
    result = translate(release, command=written)
    assert [" ".join((command.tool, *command.args)) for command in result.commands] == [expected or written]
    assert bool(result.rewrites) == bool(expected)
    assert not any(rewrite.lossy for rewrite in result.rewrites)


def test_nesting_up_to_the_limit_is_translated_and_beyond_it_refused():
    def nested(depth):
        return "func @f(" + "!llvm.ptr<" * depth + "f32" + ">" * depth + ")"

    assert translate("mlir 22", nested(MAX_NESTING - 1)).ir == "func.func @f(!llvm.ptr)"
    with pytest.raises(NestingError):
        translate("mlir 22", nested(MAX_NESTING))


def test_threads_share_a_translator():
    jobs = [(ir, [], Release(*release.split())) for release in RELEASES for ir in EXAMPLES[::7]]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(Translator().translate, *zip(*jobs, strict=True)))
    assert results == [TRANSLATOR.translate(*job) for job in jobs]


@st.composite
def damaged_examples(draw):
    words = [token.text for token in tokenize(draw(st.sampled_from([text for text in EXAMPLES if text])))]
    for _ in range(draw(st.integers(1, 3))):
        position = draw(st.integers(0, len(words) - 1))
        words[position] = draw(st.sampled_from([*words, "", "$x", '"', "9" * 5000, "-1", "[]", "// c\n"]))
    return "".join(words)


@settings(max_examples=1000)
@given(damaged_examples(), st.sampled_from(RELEASES))
def test_damaged_ir_is_translated_without_an_error_or_a_leaked_placeholder(ir, release):
    result = translate(release, ir)
    assert not {"\x01", "\x0b"} & set(result.ir)
    assert result.rewrites or result.ir == ir


@pytest.mark.parametrize(
    ("part", "passes"), [("iree_linalg_ext.attention", 2), ("// iree_linalg_ext.attention", 1)]
)
def test_a_command_follows_what_any_part_of_a_split_file_holds(part, passes):
    ir = f"{part}\n// -----\n{'func.func private @f()' * 9}"
    result = translate("iree 3.14.0", ir, "iree-opt -pass-pipeline=any(iree-llvmgpu-lower-executable-target)")
    assert len(result.commands[0].args[0].split(",")) == passes
