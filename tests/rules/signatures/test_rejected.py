import pytest

from rules.signatures import rejection


@pytest.mark.parametrize(
    ("log", "construct"),
    [
        ("<stdin>:2:8: error: custom op 'linalg.init_tensor' is unknown\n  %0 = linalg.init_tensor [4] : tensor<4xf32>\n       ^", 'op linalg.init_tensor'),
        ("<stdin>:2:8: error: Dialect `foo' not found for custom op 'foo.bar' \n  %0 = foo.bar %a\n       ^", 'op foo.bar'),
        ('<stdin>:2:17: error: operation being parsed with an unregistered dialect. If this is intended, please use -allow-unregistered-dialect with the MLIR tool used\n  %0 = "foo.bar"(%a) : (tensor<4xf32>) -> i32\n                ^', 'op foo.bar'),
        ('<stdin>:2:8: error: unregistered operation \'linalg.foo\' found in dialect (\'linalg\') that does not allow unknown operations\n  %0 = "linalg.foo"(%a) : (tensor<4xf32>) -> i32\n       ^', 'op linalg.foo'),
        ("<stdin>:2:39: error: custom op 'tensor.expand_shape' expected 'output_shape'\n  %0 = tensor.expand_shape %a [[0,1]] : tensor<4xf32> into tensor<2x2xf32>\n                                      ^", 'op tensor.expand_shape'),
        ('<stdin>:1:31: error: #"spv"<"vce<v1.0>"> : \'none\' attribute created with unregistered dialect. If this is intended, please call allowUnregisteredDialects() on the MLIRContext, or use -allow-unregistered-dialect with the MLIR opt t\nmodule attributes {a.b = #spv.vce<v1.0>} {}\n                              ^', 'attribute #spv.vce'),
        ('<stdin>:1:33: error: unknown SPIR-V attribute kind: foo\nmodule attributes {a.b = #spirv.foo<v1.0>} {}\n                                ^', 'attribute #spirv.foo'),
        ('<stdin>:1:32: error: expected integer value\nfunc.func private @f(!llvm.ptr<f32>)\n                               ^', 'type !llvm.ptr'),
        ('<stdin>:1:27: error: `!"spv"<"ptr<f32>">` type created with unregistered dialect. If this is intended, please call allowUnregisteredDialects() on the MLIRContext, or use -allow-unregistered-dialect with the MLIR opt tool used\nfunc.func private @f(!spv.ptr<f32>)\n                          ^', 'type !spv.ptr'),
        ('<stdin>:1:27: error: unknown gpu type: foo\nfunc.func private @f(!gpu.foo<f32>)\n                          ^', 'type !gpu.foo'),
        ("<stdin>:1:1: error: custom op 'func' is unknown (tried 'builtin.func' as well)\nfunc @f()\n^", 'op func'),
        ("mlir-opt: Unknown command line argument '--foo-bar'.  Try: 'tool --help'\nmlir-opt: Did you mean '--no-warn'?", 'flag --foo-bar'),
        ("<unknown>:0: error: MLIR Textual PassPipeline Parser:1:1: error: 'foo' does not refer to a registered pass or pass pipeline\nfoo\n^", 'pass foo'),
        ('<unknown>:0: error: <Pass-Options-Parser>: no such option foo\n', 'pass option foo'),
        ("<stdin>:1:1: error: custom op 'func.func' is unknown\nfunc.func @f(%a: tensor<4xf32>) {\n^", 'op func.func'),
        ('<stdin>:1:11: error: unknown HAL attribute: executable.layout\n#a = #hal.executable.layout<push_constants = 0>\n          ^', 'attribute #hal.executable.layout'),
        ("<stdin>:1:27: error: expected 'bindings'\n#a = #hal.pipeline.layout<push_constants = 0, sets = []>\n                          ^", 'attribute #hal.pipeline.layout'),
        ("<stdin>:1:37: error: expected 'pipeline'\n#a = #iree_codegen.translation_info<Foo>\n                                    ^", 'attribute #iree_codegen.translation_info'),
        ("<unknown>:0: error: unknown custom value for --iree-input-type='mhlo' (available: 'stablehlo_xla' 'onnx' 'vhlo' 'tm_tensor' 'torch' 'stablehlo' 'tosa')", 'flag --iree-input-type=mhlo'),
        ("<stdin>:0:0: error: target backend 'vulkan' not registered; registered backends: [cuda, llvm-cpu, metal-spirv, rocm, vmvx, vmvx-inline, vulkan-spirv]", 'target vulkan'),
        ('<stdin>:2:8: error: all dimensions should be between [0, 1). Got dimension: 3.\n  %0 = stablehlo.reverse %a, dims = [3] : tensor<4xf32>\n       ^', 'op stablehlo.reverse'),
        ('<stdin>:1:1: error: expected operation name in quotes\n}\n^', 'expected operation name in quotes'),
        ("FLAGS ERROR: (<argv>:1) flag 'module_file' not recognized", "flag --module_file"),
    ],
)  # fmt: skip
def test_names_what_a_build_rejects(log, construct):
    assert rejection(log) == construct
