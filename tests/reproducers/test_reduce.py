import re

import msgspec
import pytest

from benchmarks.real_lit import false_claims
from benchmarks.reduce import write_report
from reproducers.reduce import edits, tree
from reproducers.reduce.shrink import shrink
from tests.conftest import CASES

PROGRAM = b""""builtin.module"() ({
  "func.func"() <{function_type = (f32) -> f32, sym_name = "helper", sym_visibility = "private"}> ({
  ^bb0(%x: f32):
    %e = "tensor.empty"() : () -> tensor<f32>
    %a = "old.first"(%x, %e) <{note = "}> #not.a_dialect", kind = #old.kind<"a">}> : (f32, tensor<f32>) -> f32
    %b = "old.second"(%a) {flag} : (f32) -> !old.box<f32>
    %c = "old.loop"(%b) ({
    ^bb0(%i: f32):
      %d = "old.culprit"(%i, %a) : (f32, f32) -> f32
      "old.yield"(%d) : (f32) -> ()
    }) : (!old.box<f32>) -> f32
    "func.return"(%c) : (f32) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (f32) -> f32, sym_name = "main"}> ({
  ^bb0(%x: f32):
    %r = "func.call"(%x) <{callee = @helper}> : (f32) -> f32
    "func.return"(%r) : (f32) -> ()
  }) : () -> ()
}) : () -> ()
"""


@pytest.fixture(scope="module")
def program(iree):
    return msgspec.json.decode(iree.with_bindings("structure", PROGRAM).stdout, type=tree.Op)


def names(root):
    return [op.name for op in root.walk()][1:]


def test_ops_of_unknown_dialects_are_kept_as_written(program):
    text = tree.generic(program)
    assert '<{note = "}> #not.a_dialect", kind = #old.kind<"a">}>' in text
    assert "-> (!old.box<f32>)" in text
    assert "opaque" not in text


def test_operands_become_arguments_and_dead_results_are_returned(program):
    ids = {op.name: op.id for op in program.walk()}
    main = edits.removable(program, 0)[1].id
    smaller = edits.without(program, {main, ids["old.first"], ids["old.loop"]})
    assert 'function_type = (f32) -> (!old.box<f32>), sym_name = "helper"}' in tree.generic(smaller)


def test_calls_are_replaced_by_their_bodies(program):
    main = edits.removable(edits.inlined(program), 0)[1]
    assert names(main) == [
        "tensor.empty",
        "old.first",
        "old.second",
        "old.loop",
        "old.culprit",
        "old.yield",
        "func.return",
    ]
    made = {
        value for op in main.walk() for value in (*op.results, *(a for b in op.blocks for a in b.arguments))
    }
    assert made >= set(main.needs)


def test_shrinking_reaches_an_op_inside_a_region_of_a_callee(program):
    def first_failing(candidates):
        return next((each for each in candidates if "old.culprit" in names(each)), None)

    assert names(shrink(program, first_failing)) == ["func.func", "old.culprit", "func.return"]


@pytest.mark.parametrize(
    ("case", "latest"),
    [("iree/exp2-undefined-symbol", "20230419.494"), ("mlir/empty-loop-yields-iv", "21.1.8")],
)
def test_a_buried_bug_becomes_a_small_lit_test(triage, services, tmp_path, case, latest):
    test = triage("reduce", write_report(case, tmp_path), "--latest", latest).stdout
    before, after = map(int, re.search(r"Reduced from (\d+) ops to (\d+)\.", test).groups())
    assert before > 1000
    assert after <= 5
    assert test.startswith("// RUN: ")
    assert "// Fails as reported on " in test
    assert f"// Passes on {latest}." in test
    assert false_claims(test, services, case.partition("/")[0]) == []


def test_an_error_whose_pass_only_our_dump_names_gets_a_test(triage, services):
    case = CASES / "vulkan/f16-conv-default-target/issue.json"
    test = triage("reduce", case, "--latest", "20240129.785", "--seconds", 1).stdout
    assert "failed to legalize 'vector.bitcast'" in test
    assert false_claims(test, services, "iree") == []


def test_what_never_fails_cannot_be_reduced(triage):
    assert (
        "nothing to reduce" in triage("reduce", CASES / "iree/rfc-with-sample-ir/issue.json", code=2).stderr
    )
