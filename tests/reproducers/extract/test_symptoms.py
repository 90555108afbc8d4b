import pytest

from reproducers.model import Kind, Reason, Stage
from tests.reproducers.extract.threads import COMPILE, ERROR, IR, LLVM, OTHER_IR, RUN, best, fence, report

BOTH = fence(IR) + fence(f"{COMPILE}\n{RUN}")
STACK = "Stack dump:\n0.\tProgram arguments: iree-compile a.mlir --iree-hal-target-backends=llvm-cpu\n #0 0x00007f924ba1f6d7 mlir::Operation::fold() x.cpp:0:0"


@pytest.mark.parametrize(
    ("title", "words", "kind", "stage"),
    [
        ("Compilation stucks in a pass", "", Kind.HANG, Stage.COMPILE),
        ("Add", "iree-compile keeps running without any termination.", Kind.HANG, Stage.COMPILE),
        ("Add", "The compiler sat at 100% CPU and I killed it after an hour.", Kind.HANG, Stage.COMPILE),
        (
            "Add",
            "The first command never returns.\nIt is iree-compile that is stuck.",
            Kind.HANG,
            Stage.COMPILE,
        ),
        ("Add", "It compiles, but the call never comes back.", Kind.HANG, Stage.RUN),
        ("Deadlock in the task system", "", Kind.HANG, Stage.RUN),
        ("Add", "iree-run-module blocks indefinitely.", Kind.HANG, Stage.RUN),
        (
            "Segfault with `--iree-execution-model=inline-static`",
            "It takes the compiler down.",
            Kind.CRASH,
            Stage.COMPILE,
        ),
        ("Add", "Compiling is fine. Running the module segfaults.", Kind.CRASH, Stage.RUN),
        ("Add", "There is no crash, the numbers are just wrong.", Kind.WRONG_RESULT, Stage.RUN),
        ("Accuracy drop in add", "", Kind.WRONG_RESULT, Stage.RUN),
        ("Add returns NaN", "", Kind.WRONG_RESULT, Stage.RUN),
        ("Add does not return the sum", "I get `[1 2 3]`.", Kind.WRONG_RESULT, Stage.RUN),
        ("The last element is dropped", "", Kind.WRONG_RESULT, Stage.RUN),
        ("Add test fails", "The error is large: I see `3xf32=0 0 0`.", Kind.WRONG_RESULT, Stage.RUN),
        ("Add does not compile", "", Kind.DIAGNOSTIC, Stage.COMPILE),
        ("Add", "I expected this to compile, but it is not supported.", Kind.DIAGNOSTIC, Stage.COMPILE),
        ("Add fails at run time", "", Kind.RUNTIME_ERROR, Stage.RUN),
        ("Add", "The run stops with `INVALID_ARGUMENT; ref is null`.", Kind.RUNTIME_ERROR, Stage.RUN),
        ("Wrong type in the lowering of add", fence(ERROR), Kind.DIAGNOSTIC, Stage.COMPILE),
        ("Add", fence(f"{ERROR}\n{STACK}"), Kind.CRASH, Stage.COMPILE),
        ("Compiler hangs", "Interrupted:" + fence(STACK), Kind.HANG, Stage.COMPILE),
        ("Add", fence("EXEC @twice\nSegmentation fault (core dumped)"), Kind.CRASH, Stage.RUN),
        ("Add", fence(f"$ {RUN}\nSegmentation fault (core dumped)"), Kind.CRASH, Stage.RUN),
        ("Wrong sums", fence("a.mlir:1:1: warning: the target CPU is generic"), Kind.WRONG_RESULT, Stage.RUN),
    ],
)
def test_kind_and_stage(title, words, kind, stage):
    symptom = best(f"{words}\n{BOTH}", title=title).symptom
    assert (symptom.kind, symptom.stage) == (kind, stage)


def test_ir_shown_as_a_pass_s_output_is_a_wrong_result_whatever_the_words():
    symptom = best(
        f"`mlir-opt -cse` on{fence(IR)}produces{fence(OTHER_IR)}", title="Odd pattern", repo=LLVM
    ).symptom
    assert (symptom.kind, symptom.stage) == (Kind.WRONG_RESULT, Stage.COMPILE)


@pytest.mark.parametrize(
    ("command", "stage"), [("mlir-opt a.mlir", Stage.PARSE), ("mlir-opt a.mlir -cse", Stage.COMPILE)]
)
def test_the_parse_stage_needs_a_command_without_passes(command, stage):
    body = fence(IR) + fence(command) + fence("a.mlir:2:3: error: 'arith.addf' op requires one result")
    assert best(body, title="Valid add is refused", repo=LLVM).symptom.stage is stage


def test_a_message_only_in_the_title_is_the_log():
    title = "'arith.addf' op requires one result"
    assert best(fence(IR), title=title).symptom.log == title


def test_an_error_in_a_reply_does_not_replace_a_wrong_result():
    assert (
        report("The sums are wrong." + BOTH, "On my branch I get" + fence(ERROR)).symptom.kind
        is Kind.WRONG_RESULT
    )


def test_a_log_that_was_asked_for_later_is_used():
    assert report("This fails." + BOTH, "Log?", fence(ERROR)).symptom.log == ERROR


def test_dumps_before_the_error_are_trimmed():
    log = f"// -----// IR Dump Before CSE (cse) //----- //\n{OTHER_IR}\n\n{ERROR}"
    assert best(fence(IR) + fence(log)).symptom.log == ERROR


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("[RFC] Fuse adds", "It would be wrong to fail here."),
        ("Fuse adds", "### Request description\nThis should be one dispatch."),
        ("Add is 3x slower than on 3.1.0", "It should be vectorized instead of looping."),
        ("How do I call this from C?", "I expected an example in the docs."),
        ("Add a folder for x + x", "It would be nice if this became a multiplication."),
        ("[Codegen] Missed vectorization of add", "We should use wider loads."),
    ],
)
def test_valid_ir_without_a_failure_is_no_bug_report(title, words):
    assert report(f"{words}\n{BOTH}", title=title).reason is Reason.NO_BUG_REPORT


@pytest.mark.parametrize(
    ("title", "words", "hardware"),
    [
        ("Wrong sums on Mali", "", "Mali"),
        ("Wrong sums", "Only on my RTX 4090.", "RTX 4090"),
        ("Wrong sums", "I see this on a Pixel 6 phone.", "Pixel 6"),
        *(
            ("Wrong sums", f"Only on my {name}.", name)
            for name in ("7900 XTX", "A6000", "T4", "L40S", "W7900", "B580", "gfx1100")
        ),
        ("Wrong sums", "It happens with F16 and with O3.", ""),
        ("Wrong sums", "It is fine on an RTX 4090.", ""),
        ("Wrong sums", "I compile with `--iree-vulkan-target=rdna3`.", ""),
        ("Wrong sums on RDNA3", "lavapipe shows it too.", "lavapipe"),
        ("Wrong sums on lavapipe", "", "lavapipe"),
        ("Wrong sums", "It does not work on lavapipe.", "lavapipe"),
        ("Wrong sums", "It is wrong on my RTX 3090 but not on lavapipe.", "RTX 3090"),
        ("Wrong sums", "It is wrong on my RTX 3090 unlike lavapipe.", "RTX 3090"),
        ("Wrong sums", "It compiles fine on my RTX 3090, and then gives wrong values.", "RTX 3090"),
        ("Wrong sums on RDNA3", "I have not tried lavapipe. Can you see if it fails on lavapipe?", "RDNA3"),
        ("Wrong sums", "It is right on lavapipe, wrong on my GPU.", ""),
        ("Wrong sums", "It is correct with lavapipe but wrong on my RTX 3090.", "RTX 3090"),
        ("Wrong sums on RDNA3", "lavapipe is correct.", "RDNA3"),
        ("Wrong sums", "### Version information\n\nUbuntu with an RTX 4090", ""),
    ],
)
def test_hardware_is_named_only_when_the_failure_is_tied_to_it(title, words, hardware):
    assert best(f"{BOTH}\n{words}", title=title).symptom.hardware == hardware


@pytest.mark.parametrize(
    ("repo", "words", "version", "commit"),
    [
        ("iree-org/iree", "Python 3.11.4, torch 2.9.0, iree-base-compiler==3.4.0", "3.4.0", ""),
        ("iree-org/iree", "It worked in 3.3.0 and broke with 3.4.0.", "3.4.0", ""),
        ("iree-org/iree", "IREE 3.5.0rc20250512", "3.5.0rc20250512", ""),
        ("iree-org/iree", "candidate-20240226.813", "20240226.813", ""),
        ("iree-org/iree", "Since upgrading from 3.2.0 to 3.3.0 it fails.", "3.3.0", ""),
        (
            "iree-org/iree",
            "### Version information\n\n```\nIREE compiler version 3.1.0 @ d2242207\nLLVM version 20.0.0git\n```",
            "3.1.0",
            "d2242207",
        ),
        ("iree-org/iree", "The result is 3.14 here. Fixed by commit 1a2b3c4d?", "", ""),
        (LLVM, "LLVM 16.0.6 on Ubuntu 22.04", "16.0.6", ""),
        ("iree-org/iree", "Built from source: 3.7.0.dev0+0a1b2c3d4e", "3.7.0.dev0", "0a1b2c3d4e"),
        (LLVM, "LLVM version: 22.1.0-rc1", "22.1.0", ""),
        (LLVM, "I run /opt/llvm-22.1.0-rc1/bin/mlir-opt on it.", "22.1.0", ""),
        (LLVM, "git version: 19.1.7\n\nsystem: Ubuntu 18.04.6 LTS", "19.1.7", ""),
        (LLVM, "llvmorg-17.0.1", "17.0.1", ""),
        (LLVM, "LLVM version 19.0.0git, at 0a1b2c3d4e", "19.0.0git", "0a1b2c3d4e"),
        (LLVM, "LLVM 15 is fine, LLVM 16 is not.", "16", ""),
        (LLVM, "Built with clang version 14.0.0; see test.mlir:19:2", "", ""),
    ],
)
def test_version_and_commit(repo, words, version, commit):
    found = report(f"{fence(IR)}{fence(ERROR)}\n{words}", repo=repo)
    assert (found.sightings[0].version, found.sightings[0].commit) == (version, commit)


def test_hardware_may_be_named_in_a_reply():
    assert best(BOTH, "I only see this on an RX 6600.", title="Wrong sums").symptom.hardware == "RX 6600"


@pytest.mark.parametrize(
    ("words", "is_main"),
    [
        ("This fails on main.", True),
        ("Seen on trunk.", True),
        ("It crashes at ToT.", True),
        ("It has failed since LLVM 19, and does on today's main.", True),
        ("It fails in the main function.", False),
        ("It fails with LLVM 19, and works on main.", False),
    ],
)
def test_the_main_branch(words, is_main):
    assert report(f"{fence(IR)}{fence(ERROR)}\n{words}", repo=LLVM).sightings[0].is_main is is_main


@pytest.mark.parametrize(
    ("reply", "later"),
    [
        ("This still fails on 3.9.0.", ["3.9.0"]),
        ("Same error here.", [""]),
        ("This one is not seen with IREE version 3.9.0.", []),
        ("Works for me on 3.9.0.", []),
        ("Could you check whether it still fails on 3.9.0?", []),
    ],
)
def test_a_reply_counts_only_if_its_author_saw_the_bug(reply, later):
    found = report(f"{fence(IR)}{fence(ERROR)}\nIREE 3.1.0", reply)
    assert [sighting.version for sighting in found.sightings] == ["3.1.0", *later]


def test_a_dump_of_another_function_is_no_wrong_result():
    body = f"This op is not handled:{fence(IR)}A related pass results in{fence(OTHER_IR)}"
    assert best(body, repo=LLVM).symptom.kind is Kind.DIAGNOSTIC


@pytest.mark.parametrize(
    ("words", "is_assertion"),
    [
        ("This fails. To get past the assert, I changed the folder.", True),
        ("It crashes with an assertion failure.", True),
        ("It crashes in a build with assertions enabled.", False),
        ("It fails to lower cf.assert, and the assert.op too.", False),
        (f"It should be an assertion, but it fails:{fence(ERROR)}", False),
    ],
)
def test_an_assertion_may_be_told_in_words(words, is_assertion):
    assert report(f"{fence(IR)}`mlir-opt -cse`\n\n{words}").symptom.is_assertion is is_assertion


@pytest.mark.parametrize(("found", "codes"), [("heap-use-after-free", ["unchecked-build"]), ("SEGV", [])])
def test_what_only_a_sanitizer_shows_is_assumed(found, codes):
    log = f"==1==ERROR: AddressSanitizer: {found} on address 0x60"
    assert [each.code for each in report(f"{fence(IR)}`mlir-opt -cse`{fence(log)}").assumptions] == codes


def test_a_missed_optimisation_is_no_error():
    assert (
        report(f"The pass fails to remove the sum.{fence(IR)}`mlir-opt -cse`").symptom.kind == "wrong-result"
    )
