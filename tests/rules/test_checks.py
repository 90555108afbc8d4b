"""Renames reach CHECK lines only where the check still means what it did."""

import pytest

from rules.model import Release
from rules.translate import Translator

TRANSLATOR = Translator()
PACK = "%0 = tensor.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : !s -> !t"
NEW_PACK = PACK.replace("tensor.pack", "linalg.pack")


def translate(text, version="3.14.0"):
    return TRANSLATOR.translate(text, (), Release("iree", version))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "//  CHECK-NEXT: %[[P:.+]] = tensor.pack %{{.*}}",
            "//  CHECK-NEXT: %[[P:.+]] = linalg.pack %{{.*}}",
        ),
        ("// CHECK-NOT: tensor.unpack", "// CHECK-NOT: linalg.unpack"),
        ("// GPU-COUNT-2: {{(tensor.pack|a.b)}}", "// GPU-COUNT-2: {{(linalg.pack|a.b)}}"),
        ("// --check-prefixes=A,B\n// B: tensor.pack", "// --check-prefixes=A,B\n// B: linalg.pack"),
        ("// CHECK{LITERAL}: flow.dispatch.tensor<", "// CHECK{LITERAL}: iree_tensor_ext.dispatch.tensor<"),
        ("// expected-error @+1 {{'tensor.pack' op}}", "// expected-error @+1 {{'linalg.pack' op}}"),
        (
            "// CHECK: pipeline = SPIRVBaseVectorize",
            "// CHECK: pipeline = #iree_gpu.spirv_pipeline<BaseVectorize>",
        ),
        (
            "// CHECK: vector.insert_strided_slice %[[A:[a-z]+]], %{{.+}} {offsets = [0], strides = [1]}",
            "// CHECK: vector.insert_strided_slice %[[A:[a-z]+]], %{{.+}} offsets = [0], strides = [1]",
        ),
    ],
)
def test_a_rename_reaches_the_checks_in_both_directions(old, new):
    assert translate(f"{old}\n{PACK}").ir == f"{new}\n{NEW_PACK}"
    assert translate(f"{new}\n{NEW_PACK}", "3.2.0").ir == f"{old}\n{PACK}"


@pytest.mark.parametrize(
    "text",
    [
        f"// TODO: tensor.pack\n// a tensor.pack\n// CHECK: @tensor.pack tensor.packed\n{NEW_PACK}",
        # This test fails as it stands, and renaming would make it pass.
        f"// CHECK: tensor.pack\n{NEW_PACK}",
        # This one passes, and renaming would make it fail.
        f"// CHECK-NOT: tensor.pack\n{NEW_PACK}",
        "// CHECK-NOT: mhlo.abs\n// CHECK: stablehlo.abs",
        "// CHECK: tensor.pack\n%0 = my_tensor.pack %a",
        "// CHECK-LABEL: func public @f\nutil.func public @f()",
        # The rule for this op is lossy: it merges two ops.
        "// CHECK: iree_tensor_ext.dispatch.workgroup_count_from_dag_root",
    ],
)
def test_checks_that_a_rename_would_change_in_meaning_stay(text):
    result = translate(text)
    assert (result.ir, result.rewrites) == (text, ())


@pytest.mark.parametrize(
    ("check", "is_lossy"),
    [
        ("// CHECK-NOT: tensor.pack", False),
        ("// CHECK-NOT: scf.for", False),
        ("// CHECK-NOT: tensor.pa", True),
        (r"// CHECK-NOT: {{tensor\.pack}}", True),
        ("// CHECK-NOT: linalg.", True),
        ("// RUN: FileCheck --implicit-check-not=tensor.pack", True),
    ],
)
def test_a_forbidden_text_that_no_rename_reaches_makes_the_translation_lossy(check, is_lossy):
    assert any(rewrite.lossy for rewrite in translate(f"{check}\n{PACK}").rewrites) == is_lossy


def test_a_script_matches_ops_by_their_new_names():
    script = '%0 = transform.structured.match ops{["tensor.pack", "tensor.unpack"]} in %h : (!t) -> !t'
    assert translate(script).ir == script.replace("tensor.", "linalg.")
