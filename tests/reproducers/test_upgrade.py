"""Upgrading one file: its RUN lines, how it is saved, and its verification on real builds."""

import pytest

from reproducers.evaluate import file_check
from reproducers.model import Command, InputError, Kind, Outcome, Stage, Symptom
from reproducers.upgrade import files
from reproducers.upgrade.translation import translate_file
from reproducers.upgrade.verification import Trouble, Verifier
from rules.model import Release
from rules.translate import Translator

TRANSLATOR = Translator()
FUNCTION = "func.func @f(%a: i32) -> i32 {\n  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n}\n"


def upgraded(content, release="iree 3.14.0"):
    source = files.decode("a.mlir", content)
    return files.Upgraded(None, source, translate_file(TRANSLATOR, source, Release(*release.split())))


@pytest.mark.parametrize(
    ("release", "old", "new"),
    [
        (
            "mlir 17",
            "mlir-opt %s  -convert-scf-to-std \\\n// RUN:   -o - 2>&1 | FileCheck %s",
            "mlir-opt %s  -convert-scf-to-cf \\\n// RUN:   -o - 2>&1 | FileCheck %s",
        ),
        (
            "mlir 22",
            "not mlir-opt -pass-pipeline 'func.func(cse)' %s",
            "not mlir-opt -pass-pipeline='builtin.module(func.func(cse))' %s",
        ),
        (
            "mlir 22",
            'mlir-opt -pass-pipeline="func.func(cse, \\\n// RUN:  convert-scf-to-std{a=1 b})" %s',
            'mlir-opt -pass-pipeline="builtin.module(func.func(cse, \\\n// RUN:  convert-scf-to-cf{a=1 b}))" %s',
        ),
        (
            "iree 3.14.0",
            "iree-opt --iree-convert-accgemm-to-gemm %s --cse > %t && cat %t",
            'iree-opt --pass-pipeline="builtin.module(func.func(iree-convert-accgemm-to-gemm), cse)" %s > %t && cat %t',
        ),
        (
            "iree 3.14.0",
            "iree-opt --iree-codegen-materialize-tuning-specs \\\n// RUN: --iree-codegen-tuning-spec-path=%p/s.mlir %s",
            "iree-opt --iree-codegen-materialize-tuning-specs=tuning-spec-path=%p/s.mlir \\\n// RUN: %s",
        ),
        ("iree 3.14.0", "iree-opt --iree-spirv-tile %s 'open", "iree-opt --iree-codegen-gpu-tile %s 'open"),
    ],
)
def test_run_lines_change_only_where_they_must(release, old, new):
    assert upgraded(f"// RUN: {old}\n".encode(), release).content.decode() == f"// RUN: {new}\n"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b"\n", b"\r\n", 2),
        lambda text: b"\n\n// caf\xe9\n" + text.rstrip(),
    ],
    ids=["windows", "cr", "mixed", "latin-1"],
)
def test_a_file_stays_saved_as_it_was(save):
    old = b"// RUN: mlir-opt %s \\\n// RUN: -convert-scf-to-std\n// CHECK: spv.Return\nspv.Return\n"
    new = old.replace(b"spv", b"spirv").replace(b"-std", b"-cf")
    assert upgraded(save(old), "mlir 22").content == save(new)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Dear all. Please see a.mlir\n", "is not MLIR"),
        (b"# Report\n```mlir\nmodule {}\n```\n", "is not MLIR"),
        (b"// A header.\n#include <a.h>\n", "is not MLIR"),
        (b'{"a.b": 1}', "is not MLIR"),
        (b"ML\xefR\x01", "bytecode"),
        (FUNCTION.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_what_is_not_textual_mlir_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        upgraded(content)


@pytest.mark.parametrize(
    ("text", "trouble", "message"),
    [
        ("// RUN: iree-opt %s -o %t && iree-opt < %t | FileCheck %s\n// CHECK: addi\n", None, ""),
        ("// RUN: not iree-opt --nothing %s 2>&1 | FileCheck %s\n// CHECK: Unknown\n", None, ""),
        ("// expected-error @+1 {{unknown}}\nmy.op\n// -----\n", None, ""),
        ("// RUN: iree-opt %s | FileCheck %s\n// CHECK: muli\n", Trouble.CHECK, "a.mlir:2:11: error: CHECK"),
        ("// RUN: not iree-opt %s\n", Trouble.TOOL, "exits with 0"),
        ("module {}\n// -----\n\nmy.op\n", Trouble.TOOL, "a.mlir:4:1: error: "),
        ("// RUN: iree-opt -pass-pipeline='any(util.func(cse))' %s\n", Trouble.TOOL, "runs on nothing"),
        ("// RUN: iree-opt %s | grep addi\n", Trouble.NOT_RUN, "`grep` is not run"),
        ("// RUN: iree-opt %p/../b.mlir\n", Trouble.NOT_RUN, "not there"),
    ],
)
def test_verification_names_what_fails(iree, build, text, trouble, message):
    problems = Verifier(iree, build("iree", "3.14.0"), "a.mlir", text + FUNCTION, lambda _: None).problems()
    assert [(each.trouble, message in each.message) for each in problems] == [(trouble, True)] * bool(trouble)


def test_a_build_without_the_tool_still_parses_the_file(iree, build):
    verifier = Verifier(
        iree, build("iree", "20230419.494"), "a.mlir", "// RUN: iree-opt %s\nmy.op\n", lambda _: None
    )
    assert [problem.trouble for problem in verifier.problems()] == [Trouble.NOT_RUN, Trouble.TOOL]


@pytest.mark.parametrize(("reported", "outcome"), [("store", Outcome.FAIL), ("load", Outcome.SKIP)])
def test_a_reported_check_is_known_in_another_builds_spelling(iree, reported, outcome):
    log = f"a.mlir:1:11: error: CHECK: expected string not found in input\n// CHECK: flow.dispatch.tensor.{reported}\n"
    run = file_check.check_text(
        iree, Command("FileCheck"), b"// CHECK: iree_tensor_ext.dispatch.tensor.store", b"x"
    )
    seen = file_check.of_failed_check(
        "3.14.0", Symptom(Kind.DIAGNOSTIC, Stage.COMPILE, log=log), run, Stage.COMPILE
    )
    assert seen.outcome is outcome
