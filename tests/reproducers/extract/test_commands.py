import pytest

from reproducers.model import Assumed
from tests.reproducers.extract.threads import (
    COMPILE,
    ERROR,
    IR,
    LLVM,
    OTHER_IR,
    RUN,
    best,
    fence,
    report,
    spelt,
)

CPU = "iree-compile --iree-hal-target-backends=llvm-cpu"
VULKAN = "iree-compile --iree-hal-target-backends=vulkan-spirv"
STATUS = "runtime/src/iree/hal/buffer.c:9: OUT_OF_RANGE; attempted to access an address off the end"


@pytest.mark.parametrize(
    "typed",
    [
        "$ ./bin/mlir-opt a.mlir -cse",
        "(venv) me@box:~/src/llvm (main)$ build/bin/mlir-opt -cse a.mlir -o /tmp/b.mlir",
        "[me@box build]$ mlir-opt-17 -cse < a.mlir > b.mlir 2>&1",
        "➜  build git:(main) ✗ mlir-opt -cse a.mlir",
        r'PS C:\src> & "C:\Program Files\LLVM\mlir-opt.exe" .\a.mlir -cse',
        r"C:\src>mlir-opt.exe a.mlir ^" + "\n  -cse",
        "ASAN_OPTIONS=x=1 timeout 10s $BUILD/bin/mlir-opt a.mlir \\\n  -cse  # boom",
        "mlir-opt a.mlir\n  -cse",
        "PS C:\\src> mlir-opt.exe a.mlir `\n>> -cse",
        "$ mlir-opt a.mlir \\\n> -cse",
        "gdb --args mlir-opt -cse a.mlir",
        "cd build && ./bin/mlir-opt <input.mlir> -cse",
        "cat a.mlir | mlir-opt -cse | FileCheck a.mlir",
        "bazel run //mlir:mlir-opt -- -cse a.mlir",
        "mlir-opt -cse a.mlir --debug-only=cse --mlir-print-ir-after-all --load-pass-plugin=/tmp/x.so &> log",
        "mlir-opt --version\nmlir-opt repro -cse",
        "// RUN: not mlir-opt %s \\\n// RUN:   -cse 2>&1 | FileCheck %s",
        "PASSES=-cse\nmlir-opt $PASSES a.mlir",
        "0.\tProgram arguments: /usr/bin/mlir-opt -cse a.mlir",
        "torch-mlir-opt m.mlir -lower | mlir-opt -cse",
    ],
)
def test_a_typed_command_is_cleaned(typed):
    assert spelt(best(fence(IR) + fence(typed) + fence(ERROR), repo=LLVM)) == "mlir-opt -cse"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (
            "mlir-opt --pass-pipeline 'builtin.module(cse, sccp)' a.mlir",
            "mlir-opt --pass-pipeline=builtin.module(cse, sccp)",
        ),
        (
            'mlir-opt a.mlir --pass-pipeline="builtin.module(\n  cse,\n  sccp\n)"',
            "mlir-opt --pass-pipeline=builtin.module( cse, sccp )",
        ),
        (
            "Stack dump:\n0. Program arguments: mlir-opt -p=any(a{x=1 y=2}) -b=x=1 y-z a.mlir",
            "mlir-opt -p=any(a{x=1 y=2}) -b=x=1 y-z",
        ),
        ("mlir-opt –cse —tile=“size=4” a.mlir", "mlir-opt --cse --tile=size=4"),  # noqa: RUF001
        (
            "mlir-opt a.mlir -cse -o b.mlir\nmlir-translate --mlir-to-llvmir b.mlir",
            "mlir-opt -cse | mlir-translate --mlir-to-llvmir",
        ),
        (
            "mlir-opt a.mlir -cse |\n  mlir-cpu-runner -e main -entry-point-result void --shared-libs=/l/libmlir_runner_utils.dylib,%mlir_c_runner_utils",
            "mlir-opt -cse | mlir-cpu-runner -e=main -entry-point-result=void --shared-libs=libmlir_runner_utils.so,libmlir_c_runner_utils.so",
        ),
        ("iree-opt a.mlir | iree-opt", "iree-opt | iree-opt"),
        (
            "mlir-opt -cse a.mlir | iree-compile - --iree-hal-target-backends llvm-cpu",
            f"iree-opt -cse | {CPU}",
        ),
        (
            f"{COMPILE} --iree-hal-preprocess-executables-with='sh x' --iree-hal-dump-executable-files-to out",
            CPU,
        ),
        (
            f"{COMPILE} --iree-llvmcpu-target-cpu-features=+avx2,-sse --iree-opt-level O3",
            f"{CPU} --iree-llvmcpu-target-cpu-features=+avx2,-sse --iree-opt-level=O3",
        ),
    ],
)
def test_options_keep_their_values(typed, read):
    assert spelt(best(fence(IR) + fence(typed) + fence(ERROR))) == read


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("I ran mlir-opt -cse a.mlir on the file above.", "mlir-opt -cse"),
        ("Just use mlir-opt --cse --sccp, nothing else.", "mlir-opt --cse --sccp"),
        ("Run `mlir-opt` with `-cse` and `--sccp`.", "mlir-opt -cse --sccp"),
        ("`mlir-opt -sccp` is fine, but `mlir-opt -cse` fails.", "mlir-opt -cse"),
        ("`mlir-opt -cse` fails, while `mlir-opt -sccp` works.", "mlir-opt -cse"),
        ("It happens in the convert-arith-to-spirv pass.", "mlir-opt --convert-arith-to-spirv"),
        ("The canonicalizer trips over this.", "mlir-opt --canonicalize"),
        ("With the pipeline `builtin.module(cse)`.", "mlir-opt --pass-pipeline=builtin.module(cse)"),
        ("`mlir-opt a.mlir` accepts it. Adding `-cse` makes it fail.", "mlir-opt -cse"),
        ("Nothing but parsing is needed; `--cse` makes no difference.", "mlir-opt --cse"),
    ],
)
def test_passes_are_read_from_prose(words, read):
    assert spelt(best(f"{words}{fence(IR)}{fence(ERROR)}", repo=LLVM)) == read


@pytest.mark.parametrize(
    ("title", "words", "read"),
    [
        ("Add fails", "No backend is named.", CPU),
        ("[spirv] Add fails", "CPU is fine.", VULKAN),
        ("Add fails", "It works on Vulkan, but not for llvm-cpu.", CPU),
        ("Add fails", "llvm-cpu compiles this, vulkan does not.", VULKAN),
        (
            "Add fails",
            "Unlike the CPU backend, vmvx rejects it.",
            "iree-compile --iree-hal-target-backends=vmvx",
        ),
        (
            "Add fails on gfx1100",
            "",
            "iree-compile --iree-hal-target-backends=rocm --iree-hip-target=gfx1100",
        ),
        ("Add fails for sm_80", "", "iree-compile --iree-hal-target-backends=cuda --iree-cuda-target=sm_80"),
        ("Add fails", "I pass `--iree-vulkan-target=rdna3`.", f"{VULKAN} --iree-vulkan-target=rdna3"),
        ("Add fails on vulkan", "With `--iree-vulkan-target=rdna3` it works.", VULKAN),
        (
            "Add fails",
            "It fails with `--iree-opt-level=O3` and is fine without `--iree-opt-level=O3`.",
            f"{CPU} --iree-opt-level=O3",
        ),
        ("Add fails", "Run iree-opt with `--iree-flow-canonicalize`.", "iree-opt --iree-flow-canonicalize"),
        (
            "Add fails",
            f"`{COMPILE}` works. It breaks once I add `--iree-opt-level=O3`.",
            f"{CPU} --iree-opt-level=O3",
        ),
    ],
)
def test_a_compile_command_is_inferred_and_noted(title, words, read):
    candidate = best(f"{words}{fence(IR)}{fence(ERROR)}", title=title)
    assert spelt(candidate) == read
    assert candidate.assumes(Assumed.INFERRED_COMMAND)


@pytest.mark.parametrize(
    "reply",
    [
        "As a workaround, use {}",
        "{} works for me.",
        "Could you try {}?",
        "You can avoid the error with {}",
        "No crash with {}",
    ],
)
def test_a_workaround_is_not_the_command(reply):
    offered = reply.format(f"`{COMPILE} --iree-opt-data-tiling=false`")
    assert spelt(best("On llvm-cpu:" + fence(IR) + fence(ERROR), offered)) == CPU


@pytest.mark.parametrize(
    "shown",
    [
        "Works:{good}Fails:{bad}",
        "This fails:{bad}whereas this is fine:{good}",
        "{good}succeeds, but{bad}{error}",
        "**Good**{good}**Bad**{bad}",
        "{good}{bad}{error}",
        "{bad}{error}For comparison:{good}",
    ],
)
def test_the_failing_command_is_chosen(shown):
    bad = fence(COMPILE.replace("llvm-cpu", "vulkan-spirv"))
    body = fence(ERROR) + fence(IR) + shown.format(good=fence(COMPILE), bad=bad, error=fence(ERROR))
    assert spelt(best(body)) == VULKAN


def test_comments_in_one_block_tell_which_command_fails():
    block = f"# ok\n{COMPILE}\n# crashes\n{COMPILE} --iree-opt-level=O3"
    assert spelt(best(fence(IR) + fence(block), title="Crash")) == f"{CPU} --iree-opt-level=O3"


def test_each_program_gets_the_command_and_log_that_follow_it():
    other = ERROR.replace("addf", "mulf")
    body = "".join(map(fence, [IR, "mlir-opt -cse a.mlir", ERROR])) + "Another input:"
    found = report(body + "".join(map(fence, [OTHER_IR, "mlir-opt -sccp a.mlir", other])), repo=LLVM)
    pairs = {spelt(c): c.symptom.log.splitlines()[0] for c in found.readings}
    assert pairs == {"mlir-opt -cse": ERROR, "mlir-opt -sccp": other}


RUNS = "iree-run-module --device=local-task --function=twice --input=3xf32=1,2,3"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (f"{COMPILE} && {RUN} --output=@out.npy", f"{CPU} | {RUNS}"),
        (f"{CPU} a.mlir | {RUNS} --module=-", f"{CPU} | {RUNS}"),
        (RUN, f"{CPU} | {RUNS}"),
        (
            f"{RUN}\n{VULKAN} a.mlir --iree-opt-level=O2".replace("local-task", "vulkan"),
            f"{VULKAN} --iree-opt-level=O2 | {RUNS}".replace("local-task", "vulkan"),
        ),
        (VULKAN + " a.mlir", f"{VULKAN} | iree-run-module --device=vulkan"),
        (
            "iree-run-mlir --Xcompiler,--iree-hal-target-backends=llvm-cpu a.mlir --input=3xf32=1",
            f"{CPU} | iree-run-module --device=local-task --input=3xf32=1",
        ),
        (
            f"{COMPILE}\n{RUN.replace('3xf32=1,2,3', '@x.npy')}",
            f"{CPU} | iree-run-module --device=local-task --function=twice",
        ),
        (
            f"{COMPILE}\n{RUN.replace('twice', 'forward').replace('3xf32=1,2,3', '8x8xf32=1')}",
            f"{CPU} | iree-run-module --device=local-task",
        ),
    ],
)
def test_a_runtime_error_gets_a_compile_and_a_run(typed, read):
    assert spelt(best(fence(IR) + fence(typed) + fence(STATUS))) == read


def test_a_crash_reproducer_brings_its_pipeline():
    resource = '{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: "builtin.module(cse)",\n      verify_each: true\n    }\n  }\n#-}'
    candidate = best(fence(f"{IR}\n{resource}") + "`mlir-opt --run-reproducer a.mlir` crashes", repo=LLVM)
    assert (spelt(candidate), candidate.ir.strip()) == ("mlir-opt --pass-pipeline=builtin.module(cse)", IR)


def test_where_nothing_tells_which_command_fails_each_is_a_candidate():
    found = report(
        fence(f"// RUN: mlir-opt %s -cse\n// RUN: mlir-opt %s -sccp\n{IR}") + fence(ERROR), repo=LLVM
    )
    assert [*map(spelt, found.readings)] == ["mlir-opt -cse", "mlir-opt -sccp"]


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        (fence("iree-compile a.mlir --iree-hal-target-backends={llvm-cpu|vmvx} ..."), CPU),
        (
            '`compile_str(src, extra_args=["--iree-vulkan-target=rdna3"])`',
            f"{VULKAN} --iree-vulkan-target=rdna3",
        ),
        (
            fence("--iree-hal-target-backends=vulkan-spirv\n--iree-opt-level=O2"),
            f"{VULKAN} --iree-opt-level=O2",
        ),
    ],
)
def test_parts_of_a_command_are_completed(shown, read):
    assert spelt(best(fence(IR) + fence(ERROR) + shown)) == read


def test_the_passes_of_a_downstream_tool_are_tried():
    body = fence(IR) + fence("$ build/my-opt a.mlir --cse") + fence(ERROR)
    assert spelt(best(body, repo=LLVM)) == "mlir-opt --cse"


def test_a_dumped_executable_is_compiled_as_one_for_its_own_backend():
    ir = 'hal.executable @e {\n  hal.executable.variant @v target(<"vulkan-spirv", "vulkan-spirv-fb">) {\n  }\n}'
    assert spelt(best(fence(ir) + fence(ERROR))) == f"{VULKAN} --compile-mode=hal-executable"


def test_a_command_in_a_comment_may_head_its_output():
    printed = fence(f"// mlir-opt --own a.mlir:\n{OTHER_IR}") + fence(
        f"// mlir-opt --own a.mlir | mlir-opt:\n{ERROR}"
    )
    assert [*map(spelt, report(fence(IR) + printed, repo=LLVM).readings)] == ["mlir-opt --own | mlir-opt"]


def test_the_input_after_a_pipeline_is_not_its_value():
    reading = best(f"It crashes:{fence(IR)}`iree-opt --iree-flow-transformation-pipeline a.mlir`")
    assert spelt(reading) == "iree-opt --iree-flow-transformation-pipeline"
