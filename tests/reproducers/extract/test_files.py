import json
import re
from dataclasses import astuple, replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from reproducers.extract import limits, read_report
from reproducers.extract.files import read_file
from reproducers.model import Assumed, InputError, Post, Reason
from tests.reproducers.extract.threads import ERROR, IR, OTHER_IR, fence, report, spelt

CASES = sorted((Path(__file__).parents[2] / "cases").glob("*/*/issue.json"))
INPUTS = Path(__file__).parents[2] / "inputs"
RUN_LINE = "// RUN: mlir-opt %s -cse | FileCheck %s"


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(tmp_path / name)


def added(text):
    return "".join(f"+{line}\n" for line in text.splitlines())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.parent.name)
def test_every_case_is_read_as_its_kind(case):
    truth, found = json.loads(case.with_name("expect.json").read_text()), read_report(read_file(case), None)
    assert (found.toolchain, found.symptom and found.symptom.kind) == (truth["toolchain"], truth["kind"])
    assert len(found.readings) == (truth["status"] != "no-reproducer")


@pytest.mark.parametrize(
    "name", ["cp1252-endash-nbsp.md", "endash-hyphen.md", "nb-hyphen.md", "utf16le-bom.json"]
)
def test_dashes_and_encodings_of_other_programs_lose_no_flag(name):
    assert spelt(read_report(read_file(INPUTS / name), None).readings[0]) == "mlir-opt --cse --canonicalize"


@pytest.mark.parametrize(
    ("name", "origin"),
    [("backticks-in-comment.md", "the opening post"), ("late-reproducer.json", "comment 1")],
)
def test_a_program_is_found_wherever_it_stands(name, origin):
    reading = read_report(read_file(INPUTS / name), None).readings[0]
    assert (reading.origin, spelt(reading).endswith("-canonicalize")) == (origin, True)


def test_a_bots_copy_of_the_post_adds_nothing():
    post = f"It crashes:{fence(IR)}`mlir-opt -cse`"
    echo = f"@llvm/issue-subscribers-mlir\n<details>\n{post.replace('@', '@<!-- -->')}\n</details>"
    assert report(post, echo).readings == report(post).readings


def test_a_limit_that_cuts_the_thread_is_named():
    programs = (fence(IR.replace("twice", f"f{at}")) for at in range(limits.READINGS + 1))
    found = report(f"`mlir-opt -cse` crashes on each of these:{'and'.join(programs)}")
    assert [each.code for each in found.assumptions] == [Assumed.READING_LIMIT]


def test_json_from_gh(tmp_path):
    issue = {
        "title": "T",
        "body": "B",
        "state": "CLOSED",
        "url": "https://github.com/o/r/issues/7",
        "createdAt": "2024-01-02T03:04:05Z",
        "comments": [{"body": "C", "author": {"login": "me"}}, {"body": None, "author": None}],
    }
    thread = read(tmp_path, "i.json", json.dumps(issue))
    assert (thread.key, thread.title, thread.is_open) == ("o/r#7", "T", False)
    assert [(post.body, post.author) for post in thread.posts] == [("B", ""), ("C", "me"), ("", "")]
    assert thread.posts[0].created_at == datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC)


def test_json_from_the_rest_api_in_any_letter_case(tmp_path):
    issue = {
        "Body": "B",
        "HTML_URL": "https://github.com/o/r/pull/8",
        "created_at": "2024-01-02T03:04:05",
        "comments": 3,
    }
    thread = read(tmp_path, "i.txt", "\ufeff" + json.dumps(issue, indent=1).replace("\n", "\r\n"))
    assert (thread.key, thread.is_pull_request, thread.posts[0].created_at.tzinfo) == ("o/r#8", True, UTC)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.md", f"# Add fails\n{fence(IR)}`mlir-opt -cse`{fence(ERROR)}"),
        ("t.mlir", f"{RUN_LINE}\n{IR}\n"),
        ("T.MLIR", f"{RUN_LINE}\n{IR}\n"),
    ],
)
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_endings_change_nothing(tmp_path, name, text, ending):
    clean = read_report(read(tmp_path, name, text), None)
    assert spelt(clean.readings[0]) == "mlir-opt -cse"
    assert read_report(read(tmp_path, name, "\ufeff" + text.replace("\n", ending)), None) == clean


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "{", "not an issue"),
        ("a.json", "[1]", "not an issue"),
        ("a.json", '{"body": 3}', r"\$.body"),
        ("a.json", '{"title": "T"}', "no `body`"),
        ("a.json", "[" * 100_000, "not an issue"),
        ("a.md", " \n", "empty"),
        ("a.md", b"\x7fELF\0\0\1", "not text"),
        ("a.mlir", b"ML\xefR\x01", "bytecode"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_file(tmp_path / "none.md")
    with (tmp_path / "big.md").open("wb") as file:
        file.truncate(limits.THREAD_BYTES + 1)
    with pytest.raises(InputError, match="larger than 256 MB"):
        read_file(tmp_path / "big.md")


def test_a_file_s_name_is_no_symptom(tmp_path):
    [candidate] = read_report(read(tmp_path, "wrong-crash.mlir", IR), None).readings
    assert (candidate.symptom, spelt(candidate)) == (None, "mlir-opt")


def test_a_patch_gives_its_new_test_and_run_line(tmp_path):
    patch = f"Fix a crash\n\ndiff --git a/t.mlir b/t.mlir\n--- /dev/null\n+++ b/t.mlir\n@@ -0,0 +1,5 @@\n{added(RUN_LINE)}{added(IR)}"
    [candidate] = read_report(read(tmp_path, "a.patch", patch), None).readings
    assert (candidate.ir, spelt(candidate), candidate.symptom) == (
        f"{RUN_LINE}\n{IR}\n",
        "mlir-opt -cse",
        None,
    )


def test_a_hunk_without_a_run_line_is_only_parsed():
    hunk = f"   return\n }}\n-// old\n+\n+// -----\n{added(IR)}+// -----\n{added(OTHER_IR)} \n // -----\n func.func @cut() {{\n"
    patch = f"--- a/x.cpp\n+++ b/x.cpp\n@@ -1 +1 @@\n+int x;\n--- a/t.mlir\n+++ b/t.mlir\n@@ -9,5 +9,15 @@\n{hunk}"
    [candidate] = report("Fixes a crash.", patch=patch).readings
    assert candidate.ir.split() == f"{IR} // ----- {OTHER_IR}".split()
    assert (spelt(candidate), candidate.origin) == ("iree-opt --split-input-file", "the test added to t.mlir")


def test_a_patch_without_tests_has_no_reproducer():
    assert (
        report("Tidy up.", patch="--- a/x.cpp\n+++ b/x.cpp\n@@ -1 +1 @@\n+int x;\n").reason
        is Reason.NO_BUG_REPORT
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.parent.name)
def test_a_case_reads_the_same_without_its_title_or_as_a_page_saved_as_text(case):
    def essence(thread):
        candidates = read_report(thread, None).readings
        return [
            (c.ir.split(), c.commands, c.symptom.kind, c.symptom.stage, astuple(c.expectation)[:5])
            for c in candidates
        ]

    thread = read_file(case)
    page = re.sub(r"(?m)^ ?```\w* *\r?$", "", "\n\n".join(post.body for post in thread.posts))
    assert essence(replace(thread, title="")) == essence(thread)
    assert essence(replace(thread, posts=(Post(page),))) == essence(thread)
