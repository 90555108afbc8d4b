import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproducers.evaluate import structure
from reproducers.evaluate.compiler import Compiler
from reproducers.evaluate.compiling import Baseline
from reproducers.evaluate.execution import inputs, tensors
from reproducers.evaluate.execution.executor import Executor
from reproducers.evaluate.execution.oracle import Oracle
from reproducers.model import Command, Expectation, Outcome
from reproducers.search.timeouts import Timeouts
from rules.toolchains import CPU, VMVX, VULKAN


def stated(text):
    return tensors.parse(text, {})


def oracle(expected=None, wrong=None, runs=None, **said):
    """For a report about Vulkan on the build "theirs". `runs` gives values by backend, or by it and build."""

    def run_on(backend, build):
        values = (runs or {}).get((backend, build)) or (runs or {}).get(backend)
        return [tensors.parse(f"2xf32={values}")] if values else ()

    lists = [[stated(text)] if text else [] for text in (expected, wrong)]
    return Oracle(Expectation(**said), *lists, VULKAN, Baseline(("theirs",), ("latest",)), run_on)


@pytest.mark.parametrize(
    ("actual", "expected", "agrees"),
    [
        ("2x2xf32=[1 2][3 4]", "[[1.0, 2.0], [3.0, 4.000001]]", True),
        ("2x2xf32=[1 2][3 4]", "2x2xf32=1 2 3 4.1", False),
        ("2x2xf32=[1 2][3 4]", "4x1xf32=1 2 3 4", False),
        ("3xf32=7 7 7", "3xf32=7", True),
        ("2xf16=100.5 1", "100 1", True),
        ("2xf32=100.5 1", "100 1", False),
        ("3xf32=1E+06 1 2", "1e6 1 2.5", False),
        ("3xf32=NAN INF -INF", "nan inf -inf", True),
        ("1xf32=NAN", "0", False),
        ("1xf32=INF", "-inf", False),
        ("1xf32=0.333333", "0.33", True),
        ("1xf32=0.54", "0.5", False),
        ("1xi64=9007199254740993", "9007199254740992", False),
        ("2xi8=-1 1", "255 1", True),
        ("2xi1=1 0", "[True, False]", True),
        ("0xi64=", "0xi64=", True),
        ("i32=5", "5", True),
    ],
)
def test_agreement(actual, expected, agrees):
    assert tensors.agree(tensors.parse(actual), stated(expected)) is agrees


def test_the_last_of_many_values_is_compared():
    actual = tensors.results(
        "EXEC @f\nresult[0]: hal.buffer_view\n50x100xf32=" + "1 " * 4999 + "2\nresult[1]: i32=3\n"
    )
    comparison = oracle("50x100xf32=1", is_checked=True).compare(actual, "lavapipe")
    assert comparison.mismatch.columns == ("index", "expected", "lavapipe")
    assert comparison.mismatch.rows == (("[49, 99]", "1", "2"),)


@pytest.mark.parametrize("build_name", ["20230419.494", "3.14.0"])
def test_large_results_are_fetched_in_binary_form(iree, build, build_name):
    ir = """func.func @f(%a: tensor<20000xf32>, %m: tensor<2xi1>) -> (tensor<20000xi32>, tensor<2xi1>, tensor<20000xf32>) {
      %i = arith.fptosi %a : tensor<20000xf32> to tensor<20000xi32>
      return %i, %m, %a : tensor<20000xi32>, tensor<2xi1>, tensor<20000xf32>
    }"""
    given = np.arange(20000, dtype="<f4") - 0.5
    compile_command = Command("iree-compile", ("--iree-hal-target-backends=llvm-cpu",))
    module = Compiler(iree, build("iree", build_name)).run(compile_command, ir.encode()).output
    [flag], files = inputs.passed([tensors.Tensor(given, (20000,), "f32")])
    command = Command("iree-run-module", ("--function=f", flag, *inputs.generate(["tensor<2xi1>"]).flags))
    run = Executor(iree.runner, build("iree", build_name), module, None).call(command, files)
    whole, mask, same = tensors.results(run.stdout, run.output)
    assert len(run.stdout) < 400_000
    assert np.array_equal(whole.values, given.astype(int))
    assert mask.shape == (2,)
    assert np.array_equal(same.values, given)


def test_a_bin_file_holds_bare_elements():
    files = {"y.bin": np.array([1.5, -2], "<f2").tobytes()}
    assert tensors.agree(tensors.parse("2xf16=1.5 -2"), tensors.parse("2xf16=@y.bin", files))
    assert tensors.parse("3xf16=@y.bin", files) is None


def test_npy_files_are_read_but_never_unpickled():
    files = {}
    for name, array in (("plain.npy", np.array([[1.5, 2]], "f4")), ("pickle.npy", np.array([{}], object))):
        np.save(buffer := io.BytesIO(), array)
        files[name] = buffer.getvalue()
    assert tensors.agree(tensors.parse("1x2xf32=[1.5 2]"), tensors.parse("@plain.npy", files))
    assert tensors.parse("@pickle.npy", files) is tensors.parse("@missing.npy", files) is None


@pytest.mark.parametrize(
    ("why", "judge", "outcome", "is_strong"),
    [
        ("it gives what is expected", oracle("1 2", runs={CPU: "9 9"}), Outcome.PASS, False),
        ("it gives what they saw", oracle("3 4", "1 2"), Outcome.FAIL, True),
        ("a backend gives what is expected", oracle("3 4", runs={CPU: "3 4"}), Outcome.FAIL, False),
        ("their own check enforces it", oracle("3 4", is_checked=True), Outcome.FAIL, False),
        ("nothing gives what is expected", oracle("3 4", runs={CPU: "1 2"}), Outcome.SKIP, False),
        (
            "one reference may be the broken one",
            oracle(runs={VULKAN: "1 2", CPU: "1 3"}),
            Outcome.SKIP,
            False,
        ),
        ("two references agree", oracle(runs={VULKAN: "1 2", CPU: "1 3", VMVX: "1 3"}), Outcome.FAIL, False),
        (
            "they call the reference right",
            oracle(runs={VULKAN: "1 2", CPU: "1 3"}, right_backend=CPU),
            Outcome.FAIL,
            False,
        ),
        (
            "a fixed build agrees with the CPU",
            oracle(runs={(VULKAN, "theirs"): "5 5", VULKAN: "1 2", CPU: "1 2"}),
            Outcome.PASS,
            False,
        ),
        (
            "their build agrees with the CPU",
            oracle(runs={VULKAN: "1 2", CPU: "1 2", VMVX: "1 2"}),
            Outcome.SKIP,
            False,
        ),
        ("the CPU shares the bug", oracle(None, "1 2", {VULKAN: "1 2", CPU: "1 2"}), Outcome.FAIL, True),
        (
            "values that are only shown, and right",
            oracle(None, "1 2", {VULKAN: "1 2", CPU: "1 2"}, is_wrong_implied=True),
            Outcome.SKIP,
            False,
        ),
        ("other garbage is no pass", oracle(None, "5 5", {VULKAN: "5 5", CPU: "5 5"}), Outcome.SKIP, False),
        ("elided values", oracle("1 2 3 ..."), Outcome.SKIP, False),
        ("a loss of precision within the tolerance", oracle("1 2.0001", "1 2"), Outcome.FAIL, True),
    ],
    ids=lambda value: value if isinstance(value, str) and " " in value else "",
)
def test_where_the_right_answer_comes_from(why, judge, outcome, is_strong):
    comparison = judge.compare([tensors.parse("2xf32=1 2")], "x")
    assert (comparison.outcome, comparison.is_strong) == (outcome, is_strong)


@given(st.text("0123456789xfi=[] .e-+na@", max_size=40), st.sampled_from(["2xf32=1 2", "2xi8=1 2", "0xf16="]))
def test_any_text_can_be_held_against_a_result(text, actual):
    assert oracle(text, text).compare([tensors.parse(actual)], "x").outcome in Outcome


def test_generated_inputs_are_seeded_and_indices_stay_in_range():
    types = ["tensor<3x500xf32>", "tensor<?xi64>", "index", "!torch.vtensor<[2,?],si32>"]
    made = inputs.generate(types)
    assert made == inputs.generate(types)
    assert made.has_chosen_sizes
    assert inputs.generate(["tensor<8xi32>"], b"stablehlo.gather").has_chosen_indices
    assert not inputs.generate(["tensor<8xf32>"], b"stablehlo.gather").has_chosen_indices
    assert inputs.generate(["tensor<2x8xi64>"], b'dense_resource<table> "onnx.Gather"').flags == (
        "--input=2x8xi64=1",
    )
    assert len(made.files["input0.bin"]) == 3 * 500 * 4
    assert made.flags[1:] == ("--input=4xi64=1", "--input=1", "--input=2x4xi32=1")


@pytest.mark.parametrize("kind", ["!hal.buffer", "tensor<4xi4>", "tensor<100000x100000xf32>"])
def test_some_types_get_no_inputs(kind):
    assert inputs.generate([kind]) is None


PRINTED = """#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @f(%arg0: index, %arg1: index) -> index {
    %c3 = arith.constant 3 : index
    %0 = arith.subi %arg0, %arg1 overflow<nsw> {note = 1 : i64} : index
    %1 = affine.apply #map(%0)
    %2 = arith.muli %1, %c3 : index
    return %2 : index
  }
}"""
TYPED = """func @other(%a: index, %b: index) -> index {
  %d = arith.subi %a, %b : index  // A remark.
  %m = affine.apply affine_map<(d0) -> (d0*2)>(%d)
  %three = arith.constant 3 : index
  %r = arith.muli %m, %three : index
  func.return %r : index
}"""


@pytest.mark.parametrize(
    ("excerpt", "words", "is_shown"),
    [
        (TYPED, "", True),
        ("%x = affine.apply affine_map<(d0) -> (d0 * 2)>(%y)", "", True),
        (TYPED.replace("subi %a, %b", "subi %b, %a"), "", False),
        (TYPED.replace("constant 3", "constant 4"), "", False),
        (TYPED.replace("d0*2", "d0*3"), "", False),
        (TYPED.replace("muli", "addi"), "", False),
        (TYPED, "The overflow flag is missing.", False),
        (TYPED, "It drops the note.", False),
    ],
)
def test_printed_ir_is_compared_as_structure(excerpt, words, is_shown):
    related = structure.words_in(excerpt, words)
    assert structure.contains(*(structure.lines_of(text, related) for text in (PRINTED, excerpt))) is is_shown


def test_the_wait_for_a_hang_follows_the_passing_builds():
    quick, slow = (Timeouts(500, 120, True, slowest_pass) for slowest_pass in (0.1, 3))
    assert quick.seconds(False) < 9 < Timeouts(500, 120, True).seconds(False) < slow.seconds(False) <= 120
    assert quick.seconds(True) > quick.seconds(False)


@pytest.mark.parametrize(
    ("got", "moved", "is_rounding"), [(1.09, 1.016, True), (1.4, 1.016, False), (1.4, 0.7, True)]
)
def test_a_large_error_is_rounding_only_if_the_reference_moves_about_as_much(got, moved, is_rounding):
    actual, expected, nudged = (tensors.parse(f"1xbf16={value}") for value in (got, 1, moved))
    assert tensors.is_rounding(actual, expected, nudged) == is_rounding
