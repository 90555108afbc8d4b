from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from reproducers.model import Command, Post, Thread
from reproducers.suspects.clues import gather, phrases
from reproducers.suspects.commit import LLVM_SUBMODULE, Change, Commit
from reproducers.suspects.ranking import rank, suspects
from rules.signatures import classify

REPO = "iree-org/iree"
DAY = datetime(2024, 5, 1, tzinfo=UTC)
THREAD = Thread("It does not compile", (Post("", created_at=DAY),), REPO, 12345)
VULKAN = [Command("iree-compile", ("--iree-hal-target-backends=vulkan-spirv",))]
LEFT_OVER = classify("error: 'linalg.vecmat' op should not remain after vectorization")


def commit(sha, title="Tidy up", path="compiler/Common/Utils.cpp", patch="", body="", days=0):
    return Commit(sha, title, body, DAY + timedelta(days=days), (Change(path, patch),))


def found(*commits, signature=LEFT_OVER, thread=THREAD, ir="", emitters=(), is_fix=True):
    unrelated = [commit(f"other{number}") for number in range(50)]
    clues = gather(REPO, thread, signature, ir, VULKAN)
    return suspects(rank([*unrelated, *commits], clues, emitters, is_fix))


def shas(*commits, **evidence):
    return [suspect.commit for suspect in found(*commits, **evidence)]


def test_without_evidence_there_are_no_suspects():
    assert found() == ()


def test_the_only_commit_needs_no_evidence():
    [suspect] = suspects(rank([commit("a", "Tidy up (#1)")], gather(REPO, THREAD, None, "", ()), (), True))
    assert (suspect.title, suspect.evidence) == ("Tidy up", ("the only commit in the range",))


def test_an_op_is_found_in_any_spelling():
    [suspect] = found(commit("a", patch="+  isa<linalg::VecmatOp>(op)"))
    assert suspect.evidence[0] == "the op linalg.vecmat in its diff"


def test_the_source_of_the_error_counts():
    [suspect] = found(commit("a", path="compiler/Check.cpp"), emitters=["compiler/Check.cpp"])
    assert suspect.evidence == ("changes Check.cpp, which emits the error",)


def test_the_failing_pass_and_frames_count():
    log = "error: no good\n// -----// IR Dump After FoldPadPass Failed (iree-codegen-fold-pad) //----- //"
    assert shas(commit("a", path="compiler/FoldPad.cpp"), signature=classify(log, 1)) == ["a"]
    crash = classify(" #4 0x7f00 mlir::mergeModuleInto(int) A.cpp:0:0", 139)
    assert shas(commit("a", patch="@@ -1 +1 @@ static void mergeModuleInto("), signature=crash) == ["a"]


def test_a_frontend_op_is_found_by_its_lowered_name():
    assert shas(commit("a", "Tile scan ops"), signature=None, ir="%0 = torch.aten.cumsum %a") == ["a"]


@pytest.mark.parametrize(
    "reference", ["#12345", "iree-org/iree#12345", "https://github.com/openxla/iree/issues/12345"]
)
def test_a_reference_to_the_issue_comes_first(reference):
    assert shas(commit("a", "Fix vecmat"), commit("b", body=f"Fixes {reference}."))[0] == "b"


@pytest.mark.parametrize(
    "reference", ["#123456", "llvm/torch-mlir#12345", "https://github.com/llvm/torch-mlir/issues/12345"]
)
def test_another_issues_number_does_not_count(reference):
    assert shas(commit("a", body=f"Fixes {reference}")) == []


def test_a_forks_issue_number_does_not_count():
    assert shas(commit("a", body="Fixes #12345"), thread=replace(THREAD, repo="someone/fork")) == []


def test_the_reports_backend_comes_before_another_and_documents_last():
    paths = {"a": "docs/ops.md", "b": "compiler/LLVMCPU/Config.cpp", "c": "compiler/SPIRV/Config.cpp"}
    assert shas(*(commit(sha, "Vecmat", path) for sha, path in paths.items())) == ["c", "b", "a"]


def test_a_cause_comes_before_the_report_and_a_fix_after():
    commits = commit("before", "Vecmat", days=-3), commit("after", "Vecmat", days=3)
    assert shas(*commits, is_fix=False) == ["before", "after"]
    assert shas(*commits, is_fix=True) == ["after", "before"]


def test_an_llvm_bump_gives_its_range():
    patch = f"-Subproject commit {'a' * 40}\n+Subproject commit {'b' * 40}"
    [suspect] = found(commit("a", "Integrate", LLVM_SUBMODULE, patch))
    assert suspect.llvm_range == ("a" * 40, "b" * 40)


def test_phrases_leave_out_what_the_source_fills_in():
    message = "'func.func' op uses 137552 bytes of shared memory; exceeded the limit of 65536 bytes"
    assert phrases(message) == ["bytes of shared memory", "exceeded the limit of"]
