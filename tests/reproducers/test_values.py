import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reproducers.search.patience import Patience

from reproducers.evaluate import printed
from reproducers.evaluate.execution import inputs, tensors
from reproducers.evaluate.execution.oracle import Oracle
from reproducers.model import Outcome


def stated(text):
    return tensors.parse(text, {})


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
    comparison = Oracle([stated("50x100xf32=1")], [], lambda: [stated("50x100xf32=1")]).compare(
        actual, "lavapipe"
    )
    assert comparison.mismatch.columns == ("index", "expected", "CPU", "lavapipe")
    assert comparison.mismatch.rows == (("[49, 99]", "1", "1", "2"),)


def test_npy_files_are_read_but_never_unpickled():
    files = {}
    for name, array in (("plain.npy", np.array([[1.5, 2]], "f4")), ("pickle.npy", np.array([{}], object))):
        np.save(buffer := io.BytesIO(), array)
        files[name] = buffer.getvalue()
    assert tensors.agree(tensors.parse("1x2xf32=[1.5 2]"), tensors.parse("@plain.npy", files))
    assert tensors.parse("@pickle.npy", files) is tensors.parse("@missing.npy", files) is None


@pytest.mark.parametrize(
    ("expected", "wrong", "reference", "outcome"),
    [
        ("1 2", None, "9 9", Outcome.PASS),  # The reporter goes before the CPU.
        (None, None, "1 3", Outcome.FAIL),
        (None, "5 5", "1 2", Outcome.PASS),
        (None, "1 2", "1 2", Outcome.FAIL),  # The CPU shares the bug.
        (None, "5 5", "5 5", Outcome.SKIP),  # Other garbage is no proof of a fix.
        ("1 2 3 ...", None, None, Outcome.SKIP),
        ("1 2 3", None, "1 2", Outcome.PASS),  # Numbers that cannot be this result.
        ("1 2.0001", "1 2", None, Outcome.FAIL),  # A loss of precision within the tolerance.
    ],
)
def test_where_the_right_answer_comes_from(expected, wrong, reference, outcome):
    lists = [[stated(text)] if text else [] for text in (expected, wrong, reference)]
    assert (
        Oracle(lists[0], lists[1], lambda: lists[2]).compare([tensors.parse("2xf32=1 2")], "x").outcome
        is outcome
    )


@given(st.text("0123456789xfi=[] .e-+na@", max_size=40), st.sampled_from(["2xf32=1 2", "2xi8=1 2", "0xf16="]))
def test_any_text_can_be_held_against_a_result(text, actual):
    assert (
        Oracle([stated(text)], [stated(text)], lambda: []).compare([tensors.parse(actual)], "x").outcome
        in Outcome
    )


def test_generated_inputs_are_seeded_and_indices_stay_in_range():
    types = ["tensor<3x500xf32>", "tensor<?xi64>", "index", "!torch.vtensor<[2,?],si32>"]
    made = inputs.generate(types)
    assert made == inputs.generate(types)
    assert made.has_chosen_sizes
    assert len(made.files["input0.bin"]) == 3 * 500 * 4
    assert made.flags[1:] == ("--input=4xi64=1,1,1,1", "--input=1", "--input=2x4xi32=1,1,1,1,1,1,1,1")


@pytest.mark.parametrize("kind", ["!hal.buffer", "tensor<4xi4>", "tensor<100000x100000xf32>"])
def test_some_types_get_no_inputs(kind):
    assert inputs.generate([kind]) is None


SOURCE = "func.func @f(%n: index) -> index {\n  %q = affine.apply #map()[%n]\n  return %q : index\n}"
FOLDED = "module {\n  func.func @f(%arg0: index) -> index {\n    %c17 = arith.constant 17 : index\n    return %c17 : index\n  }\n}"


@pytest.mark.parametrize(
    ("output", "expected", "wrong", "outcome"),
    [
        (FOLDED.replace("func.func", "func").replace("%c17", "%0"), "", FOLDED, Outcome.FAIL),
        (SOURCE, "", FOLDED, Outcome.PASS),
        ("a\nb\nc", "a\nc", "c\na", Outcome.PASS),
        ("c\nb\na", "a\nc", "c\na", Outcome.FAIL),
        ("x", "a\nc", "c\na", Outcome.SKIP),
        ("17", "7", "", Outcome.FAIL),
        ("1.500000e+00", "1.5", "", Outcome.PASS),
    ],
)
def test_printed_output(output, expected, wrong, outcome):
    assert printed.judge(output, expected, wrong, SOURCE, is_ir=True)[0] is outcome


def test_the_wait_for_a_hang_follows_the_passing_builds():
    quick, slow = Patience(500, 120, slowest_pass=0.1), Patience(500, 120, slowest_pass=3)
    assert quick.seconds(False) < 9 < Patience(500, 120).seconds(False) < slow.seconds(False) <= 120
    assert quick.seconds(True) > quick.seconds(False)
