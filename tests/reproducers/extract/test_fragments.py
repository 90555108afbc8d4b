import pytest

from reproducers.extract.ir.fragments import wrap

T = "tensor<4xf32>"


@pytest.mark.parametrize(
    ("fragment", "signature"),
    [
        (f"%y = arith.addf %a, %b : {T}", f"(%a: {T}, %b: {T}) -> ({T})"),
        (
            f'%y = "tosa.cast"(%a) {{k = 1 : i32}} : ({T}) -> tensor<4xi8> loc("a.py":1:2)',
            f"(%a: {T}) -> (tensor<4xi8>)",
        ),
        (f"%y = arith.cmpf olt, %a, %b : {T}", f"(%a: {T}, %b: {T}) -> (tensor<4xi1>)"),
        (f"%y = arith.truncf %a : {T} to tensor<4xf16>", f"(%a: {T}) -> (tensor<4xf16>)"),
        (f"%y = tensor.extract %a[%i] : {T}", f"(%a: {T}, %i: index) -> (f32)"),
        (f"%y = tensor.extract %a[%c2] : {T}", f"(%a: {T}) -> (f32)"),
        ("memref.store %v, %m[%i] : memref<4xi8>", "(%v: i8, %m: memref<4xi8>, %i: index)"),
        (
            f"%y = tensor.insert_slice %a into %b[%o] [4] [1] : {T} into tensor<?xf32>",
            f"(%a: {T}, %b: tensor<?xf32>, %o: index) -> (tensor<?xf32>)",
        ),
        (
            f"%y = vector.transfer_read %a[%i], %pad : {T}, vector<4xf32>",
            f"(%a: {T}, %i: index, %pad: f32) -> (vector<4xf32>)",
        ),
        (
            "%e = tensor.empty(%n) : tensor<?xf32>\n%y = math.exp %e\n    : tensor<?xf32>",
            "(%n: index) -> (tensor<?xf32>)",
        ),
        (
            "%y = linalg.transpose ins(%a : tensor<2x4xf32>) outs(%o : tensor<4x2xf32>) permutation = [1, 0]",
            "(%a: tensor<2x4xf32>, %o: tensor<4x2xf32>) -> (tensor<4x2xf32>)",
        ),
        (
            f"%y:2 = linalg.generic {{indexing_maps = [affine_map<(d) -> (d)>]}}\n  ins(%a : {T}) outs(%o, %p : {T}, {T}) {{\n^bb0(%x: f32, %u: f32, %v: f32):\n  %s = arith.mulf %x, %k : f32\n  linalg.yield %s, %s : f32, f32\n}} -> ({T}, {T})",
            f"(%a: {T}, %o: {T}, %p: {T}, %k: f32) -> ({T}, {T})",
        ),
        (
            f"%y = tensor.pad %a low[1] high[1] {{\n^bb0(%i: index):\n  tensor.yield %z : f32\n}} : {T} to tensor<6xf32>",
            f"(%a: {T}, %z: f32) -> (tensor<6xf32>)",
        ),
        (
            f"%y = scf.for %i = %c0 to %n step %c1 iter_args(%t = %a) -> ({T}) {{\n  scf.yield %t : {T}\n}}",
            f"(%n: index, %a: {T}) -> ({T})",
        ),
        (
            f"%y = stablehlo.reduce(%a init: %z) applies stablehlo.add across dimensions = [0] : ({T}, tensor<f32>) -> tensor<f32>",
            f"(%a: {T}, %z: tensor<f32>) -> (tensor<f32>)",
        ),
        (
            "%y = torch.aten.relu %a : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>",
            "(%a: !torch.vtensor<[4],f32>) -> (!torch.vtensor<[4],f32>)",
        ),
        (
            "%int1 = torch.constant.int 1\n%y = torch.aten.squeeze.dim %a, %int1 : !torch.vtensor<[4,1],f32>, !torch.int -> !torch.vtensor<[4],f32>",
            "(%a: !torch.vtensor<[4,1],f32>) -> (!torch.vtensor<[4],f32>)",
        ),
        (f"%y = math.exp %a : {T}\nreturn %a, %y : {T}, {T}", f"(%a: {T}) -> ({T}, {T})"),
    ],
)
def test_free_values_become_arguments_and_unused_results_are_returned(fragment, signature):
    assert wrap(fragment).splitlines()[0] == f"func.func @main{signature} {{"


def test_aliases_stay_outside_and_named_constants_are_made():
    assert wrap("#m = affine_map<(d) -> (d + 1)>\n%y = affine.apply #m(%c4)") == (
        "#m = affine_map<(d) -> (d + 1)>\nfunc.func @main() -> (index) {\n  %c4 = arith.constant 4 : index\n"
        "  %y = affine.apply #m(%c4)\n  return %y : index\n}\n"
    )


@pytest.mark.parametrize(
    "fragment",
    [
        "%y = foo.bar %a",
        "%y = foo.bar %a : (f32) -> tensor<4xf",
        "%y = call @g(%a) : (f32) -> f32",
        "linalg.yield %a : f32",
        "%y = torch.aten.view %a, %l : !torch.vtensor<[4],f32>, !torch.list<int> -> !torch.vtensor<[4],f32>",
    ],
)
def test_ops_that_need_more_than_the_text_gives_are_refused(fragment):
    assert wrap(fragment) is None
