import pytest

from rules.model import Match
from rules.signatures import compare

SAME, SIGNAL_ONLY, DIFFERENT = Match.SAME, Match.SIGNAL_ONLY, Match.DIFFERENT
BANNER = "PLEASE submit a bug report and include the crash backtrace.\nStack dump:\n"
ASSERTION = "mlir-opt: A.cpp:3: void mlir::tile(): Assertion `sizes.size() == rank' failed.\n"


def trace(*functions):
    return BANNER + "".join(
        f" #{depth} 0x00007f00 {name}(int) A.cpp:0:0\n" for depth, name in enumerate(functions)
    )


@pytest.mark.parametrize(
    ("reported", "observed", "expected"),
    [
        ("error: failed to legalize operation 'mhlo.abs'", "a:1:1: error: failed to legalize operation 'stablehlo.abs' that was explicitly marked illegal", SAME),
        ("error: failed to legalize operation 'tosa.abs'", "a:1:1: error: failed to legalize operation 'tosa.add'", DIFFERENT),
        ("Failed with: failed to legalize operation 'tosa.abs'", "a:1:1: error: failed to legalize operation 'tosa.abs'", SAME),
        ("error: failed to legalize operation 'torch.operator'", "a:1:1: error: failed to legalize operation 'torch.operator'\n  %0 = torch.operator \"onnx.Pad\"(%a)\n  ^", SAME),
        ("error: failed to legalize operation 'torch.operator'\n  %0 = torch.operator \"onnx.Conv\"(%a)", "a:1:1: error: failed to legalize operation 'torch.operator'\n  %0 = torch.operator \"onnx.Pad\"(%a)\n  ^", DIFFERENT),
        ("error: failed to legalize operation 'builtin.unrealized_conversion_cast'", "a:1:1: error: failed to legalize unresolved materialization from ('i8') to ('i1')", SAME),
        ("error: failed to legalize unresolved materialization from 'f16' to 'f32'", "a:1:1: error: failed to legalize unresolved materialization from ('i8') to ('i1')", DIFFERENT),
        ("error: undefined symbol: truncf", "iree-lld: error: undefined symbol: log10f\niree-lld: error: undefined symbol: truncf", SAME),
        ("error: undefined symbol: exp2f", "iree-lld: error: undefined symbol: exp2", DIFFERENT),
        ("error: 'func.func' op uses 137552 bytes of shared memory; exceeded the limit of 65536 bytes", "a:1:1: error: function 'main_dispatch_0' uses 69792 bytes of shared memory; exceeded the limit of 65536 bytes", SAME),
        ("error: 'linalg.vecmat' op should not remain after vectorization", "a:1:1: error: 'linalg.matvec' op should not remain after vectorization", DIFFERENT),
        ("error: 'spv.IAdd' op operand #0 must be an integer, but got 'i1'", "a:1:1: error: 'spirv.IAdd' op operand #0 must be a fixed-length integer, but got 'f32'", DIFFERENT),
        ("error: 'spv.IAdd' op operand #0 must be 8/16/32/64-bit integer or ...", "a:1:1: error: 'spirv.IAdd' op operand #0 must be a fixed-length integer, but got 'i1'", SAME),
        ("error: result type must be different from operand type", "a:1:1: error: 'spirv.Bitcast' op result type must be different from operand type", SAME),
        ("result type must be different from operand type", "a:1:1: error: result type must be different from operand type", SAME),
        ("C:\\models\\my model.mlir:12:3: error: 'tensor.pad' op expected the padding region to have as many argu\nments as the rank 4", "a:1:1: error: 'tensor.pad' op expected the padding region to have as many arguments as the rank 2", SAME),
        ("error: 'tensor.pad' op expected a region with one block", "a:1:1: error: 'tensor.pad' op specified type does not match the inferred type", DIFFERENT),
        ("error: 'builtin.module' op failed to set root config", "a:1:1: error: 'func.func' op failed to set root config", SAME),
        ("error: unsupported op", "a:1:1: error: unsupported op kind in the body of a reduction", DIFFERENT),
        ("error: missing GPU target\nerror: failed to configure executables", "a:1:1: error: out of registers\na:1:1: error: failed to configure executables", DIFFERENT),
        ("error: unhandled allocation type", "a:1:1: warning: unhandled allocation type", DIFFERENT),
        ("OUT_OF_RANGE; printing results", "OUT_OF_RANGE; printing results; processing function outputs", SAME),
        ("OUT_OF_RANGE; printing results", "a.c:1: OUT_OF_RANGE; attempted to access an address outside of the buffer; printing results", SAME),
        ("OUT_OF_RANGE; printing results", "INVALID_ARGUMENT; printing results", DIFFERENT),
        ("INVALID_ARGUMENT; input0 element type mismatch; while calling import", "a.c:1: INVALID_ARGUMENT; input0 shape rank mismatch; while calling import", DIFFERENT),
        ("a.cc:1: UNKNOWN; VkResult=4294967283", "a.cc:1: UNKNOWN; VkResult=4294967292", DIFFERENT),
        ("", "a:1:1: error: anything at all", DIFFERENT),
    ],
)  # fmt: skip
def test_errors(reported, observed, expected):
    assert compare(reported, observed, 1) is expected


@pytest.mark.parametrize(
    ("reported", "observed", "expected"),
    [
        ("Segmentation fault", "", SIGNAL_ONLY),
        (trace("mlir::fuse"), trace("mlir::inlined", "mlir::fuse"), SAME),
        (trace("mlir::fuse"), BANNER, SIGNAL_ONLY),
        (trace("mlir::Type::getContext", "mlir::VectorType::get", "widen"), trace("mlir::Type::getContext", "mlir::VectorType::get"), SAME),
        ("Segmentation fault", "a.c:1: INVALID_ARGUMENT; allocator cannot allocate a buffer", DIFFERENT),
        (trace("mlir::Operation::fold"), trace("mlir::Operation::fold"), SIGNAL_ONLY),
        (trace("fuse", "Tiler::runOnOperation"), trace("merge", "TilerPass::runOnOperation"), SIGNAL_ONLY),
        (trace("fuse", "TilePass::runOnOperation"), trace("merge", "LinkExecutablesPass::runOnOperation"), DIFFERENT),
        (trace("fuse", "tile", "peel"), trace("merge", "link", "rename"), DIFFERENT),
        (trace("fuse", "tile", "peel"), BANNER + "".join(f"{n}  libIREE.so 0x7f00 far{n}() + 1600092\n" for n in range(4)), SIGNAL_ONLY),
        (ASSERTION + trace("fuse", "TilePass::runOnOperation"), trace("merge", "LinkExecutablesPass::runOnOperation"), SIGNAL_ONLY),
        (ASSERTION, ASSERTION + BANNER, SAME),
        (ASSERTION, "LLVM ERROR: Option registered more than once\n" + BANNER, DIFFERENT),
        ("error: Unknown Vulkan target 'sm_89'\n" + BANNER, "<unknown>:0: error: Unknown Vulkan target 'sm_89'\n" + BANNER, SAME),
        ("error: unhandled allocation type", "a:1:1: error: unhandled allocation type\n" + BANNER, SAME),
        ("error: unhandled allocation type", BANNER, DIFFERENT),
    ],
)  # fmt: skip
def test_crashes(reported, observed, expected):
    assert compare(reported, observed, 139) is expected


def test_a_crash_is_not_the_error_that_came_before_it():
    error = "<unknown>:0: error: Unknown Vulkan target 'sm_89'\n"
    assert compare(error + BANNER, error, 1) is DIFFERENT


def test_a_status_stays_the_failure_when_the_runtime_then_aborts():
    status = "a.c:1: INVALID_ARGUMENT; allocator cannot allocate a buffer\n"
    assert compare(status, status, 134) is SAME
