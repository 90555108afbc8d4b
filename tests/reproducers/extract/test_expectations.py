import pytest

from reproducers.model import Expectation
from tests.reproducers.extract.threads import COMPILE, IR, LLVM, OTHER_IR, RUN, best, fence, spelt

ON_VULKAN = fence(IR) + fence(
    f"{COMPILE}\n{RUN}".replace("llvm-cpu", "vulkan-spirv").replace("local-task", "vulkan")
)
PRINTED = "EXEC @twice\nresult[0]: hal.buffer_view\n3xf32={}"


def numbers(values):
    return [value and [float(number) for number in value.rpartition("=")[2].split()] for value in values]


@pytest.mark.parametrize(
    "words",
    [
        "Expected `[2, 4, 6]`, got `[2, 4, 0]`.",
        "I get [2 4 0] instead of [2 4 6].",
        "Instead of `3xf32=2 4 6` it prints `3xf32=2 4 0`.",
        "The result should be 2, 4, 6 but is 2, 4, 0.",
        "It returns `2 4 0`, not `2 4 6`.",
        "The answer is `[2, 4, 0]` where it should be `[2, 4, 6]`.",
        "For the input [1, 2, 3] NumPy gives [2. 4. 6.] and IREE gives [2. 4. 0.].",
        "CPU prints `3xf32=2 4 6`; Vulkan prints `3xf32=2 4 0`.",
        "I see `[2 4 6]` on the CPU and `[2 4 0]` on vulkan.",
        "It gives [2, 4, 0] (expected [2, 4, 6]).",
        "It gives [2, 4, 0]. [2, 4, 6] is the correct answer.",
        "- expected: `[2, 4, 6]`\n- actual: `[2, 4, 0]`",
        "**Expected behavior**\n\n[2, 4, 6]\n\n**Actual behavior**\n\n[2, 4, 0]",
        "| backend | result |\n|---|---|\n| llvm-cpu | `2 4 6` |\n| vulkan | `2 4 0` |",
        "| x | PyTorch | IREE |\n|---|---|---|\n| 1 | 2 | 2 |\n| 2 | 4 | 4 |\n| 3 | 6 | 0 |",
        "Input | Want | Got\n--|--|--\n[1,2,3] | [2,4,6] | [2,4,0]",
        fence(PRINTED.format("2 4 0")) + "The right values are" + fence("tensor([2., 4., 6.])"),
        fence(PRINTED.format("2 4 0")) + "With llvm-cpu:" + fence(PRINTED.format("2 4 6")),
        fence(PRINTED.format("2 4 0   # should be 2 4 6")),
        fence(PRINTED.format("2 4 0") + "\n" + f"$ {COMPILE}\n$ {RUN}\n" + PRINTED.format("2 4 6")),
        fence("[2 4 6]  <- expected\n[2 4 0]  <- actual"),
        fence("jax : [2.0, 4.0, 6.0]\niree: [2.0, 4.0, 0.0]"),
        fence(
            "Mismatched elements: 1 / 3 (33.3%)\n ACTUAL: array([2., 4., 0.], dtype=float32)\n DESIRED: array([2., 4., 6.])"
        ),
        "Output:"
        + fence("3xf32=2 4 0")
        + "Expected output on Vulkan:"
        + fence("dense<[2.0, 4.0, 6.0]> : tensor<3xf32>"),
        "It prints `3xf32=2 4 0`. With `--iree-opt-const-eval=false` I get the correct `3xf32=2 4 6`.",
        "It prints `3xf32=2 4 0`. Version 3.1.0 used to print `3xf32=2 4 6`.",
    ],
)
def test_right_and_wrong_values(words):
    expectation = best(f"{ON_VULKAN}\n{words}", title="Wrong sums on Vulkan").expectation
    assert (numbers(expectation.values), numbers(expectation.wrong_values)) == ([[2, 4, 6]], [[2, 4, 0]])


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("It should give 2 everywhere.", ("2",)),
        ("I expected all zeros.", ("0",)),
        ("Every element should be 2.", ("2",)),
        ("Expected `[nan, -inf, 1e-3]`.", ("nan -inf 1e-3",)),
        ("The last element should be 6.", ()),
        ("Expected `[2, 4, ...]`.", ()),
        ("The shape should be [1, 3].", ()),
        ("It should be 3 times faster.", ()),
        ("With the input [7, 8, 9] the answer should be [14, 16, 18].", ()),
    ],
)
def test_only_values_that_fit_the_result_and_the_inputs_are_taken(words, values):
    assert best(f"{ON_VULKAN}\n{words}", title="Wrong sums").expectation.values == values


def test_the_reporters_own_check_stays_in_force():
    candidate = best(
        fence(IR) + fence(f"{COMPILE}\n{RUN} --expected_output='3xf32=2 4 6'"), title="Wrong sums"
    )
    assert candidate.expectation.values == ("3xf32=2 4 6",)
    assert candidate.expectation.is_checked
    assert "--expected_output=3xf32=2 4 6" in spelt(candidate)


def test_values_are_dropped_with_the_inputs_that_they_belong_to():
    body = fence(IR) + fence(f"{COMPILE}\n{RUN.replace('3xf32=1,2,3', '@x.npy')}") + "Expected [2, 4, 6]."
    assert best(body, title="Wrong sums").expectation == Expectation()


@pytest.mark.parametrize(
    "words",
    [
        "With the input `[1, 2, 3]` I expect `[2, 4, 6]`.",
        "For x = [1, 2, 3] it should be [2, 4, 6].",
        "Called with `3xf32=1 2 3`, it should return `3xf32=2 4 6`.",
        "| Input | Expected |\n|---|---|\n| [1, 2, 3] | [2, 4, 6] |",
    ],
)
def test_inputs_are_read_from_prose(words):
    candidate = best(f"{words}{fence(IR)}", title="Wrong sums on llvm-cpu")
    assert candidate.commands[-1].values("input") == ["3xf32=1 2 3"]
    assert numbers(candidate.expectation.values) == [[2, 4, 6]]


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("Expected:" + fence("result[0]: hal.buffer_view\n2xi32=1 2\nresult[1]: i32=7"), [[1, 2], [7]]),
        ("Expected:" + fence("result[0] 2xi32 = [1 2]\nresult[1] i32 = 7"), [[1, 2], [7]]),
        ("The second result should be 7.", [None, [7]]),
        ("I expect `[1, 2]` and `7`.", [[1, 2], [7]]),
    ],
)
def test_values_go_to_their_result(words, values):
    ir = "func.func @f() -> (tensor<2xi32>, i32) {\n  return %a, %b : tensor<2xi32>, i32\n}"
    assert numbers(best(fence(ir) + words, title="Wrong values").expectation.values) == values


def test_expected_and_actual_ir():
    body = (
        f"{fence(OTHER_IR)}`mlir-opt -cse`\n## Actual{fence(IR)}## Expected{fence('%y = arith.mulf %x, %x')}"
    )
    assert best(body, title="Wrong fold", repo=LLVM).expectation == Expectation(
        output="%y = arith.mulf %x, %x", wrong_output=IR, is_plain=True
    )


PLAIN = "mlir-opt a.mlir -lower | mlir-runner -e main"
FUSED = "mlir-opt a.mlir -fuse-loops -lower | mlir-runner -e main"
MEMREF = "Unranked Memref base@ = 0x55d0c0 rank = 1 offset = 0 sizes = [2] strides = [1] data = \n"


@pytest.mark.parametrize(
    "shown",
    [
        f"### Command without `-fuse-loops`:{fence(PLAIN)}### Output without it:{fence(MEMREF + '[1, 2]')}"
        f"### Command with `-fuse-loops`:{fence(FUSED)}### Output with it:{fence(MEMREF + '[1, 0]')}",
        f"When I ran ```{FUSED}``` on it, I got:{fence('[1, 0]')}However, when I ran ```{PLAIN}``` I got:{fence('[1, 2]')}",
        fence(f"$ {PLAIN}\n[1, 2]\n$ {FUSED}\n[1, 0]"),
        f"{fence(FUSED)}prints{fence('[1, 0]')}Without `-fuse-loops` it prints{fence('[1, 2]')}",
        f"{fence(PLAIN)}prints{fence('[1, 2]')}Adding `-fuse-loops` in front, the wrong values come out:{fence('[1, 0]')}",
        f"{fence(FUSED)}prints `[1, 0]`, and it should print `[1, 2]`.",
    ],
)
def test_two_pipelines_that_disagree(shown):
    candidate = best(fence(IR) + shown, title="Inconsistent results", repo=LLVM)
    assert spelt(candidate) == "mlir-opt -fuse-loops -lower | mlir-runner -e=main"
    assert (candidate.expectation.output, candidate.expectation.wrong_output) == ("[1, 2]", "[1, 0]")


def test_the_words_before_a_compile_and_its_run_speak_of_both():
    wrong, right = (PRINTED.format(values) for values in ("2 4 0", "2 4 6"))
    good = fence(f"{COMPILE} --iree-opt-const-eval=false\n{RUN}\n{right}")
    body = fence(IR) + fence(f"{COMPILE}\n{RUN}\n{wrong}") + f"Without const-eval it is right:{good}"
    candidate = best(body, title="Wrong sums")
    assert "const-eval" not in spelt(candidate)
    assert candidate.expectation == Expectation(("3xf32=2 4 6",), ("3xf32=2 4 0",))


def test_two_answers_with_nothing_to_tell_them_apart_are_both_left_out():
    body = f"{ON_VULKAN}On 3.2.0 it prints `[2 4 6]`. On 3.3.0 it prints `[2 4 0]`."
    assert best(body, title="Wrong sums").expectation == Expectation()
