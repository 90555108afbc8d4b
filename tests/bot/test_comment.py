import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.comment import render
from reproducers.export.shell import command_line
from reproducers.model import (
    BrokenLink,
    Command,
    Duplicate,
    Edge,
    Finding,
    Kind,
    Mismatch,
    Observation,
    Outcome,
    Post,
    Rewrite,
    Signature,
    Stage,
    Status,
    Stretch,
    Suspect,
    Thread,
    Translation,
    Verdict,
)

THREAD = Thread("A title", (Post(""),))
PIECES = [
    "@octocat",
    "#12",
    "GH-12",
    "a/b#3",
    "https://github.com/a/b/issues/3",
    "```",
    "`",
    "\n",
    "\r",
    "|",
    "<img src=x>",
    "</details>",
    "-->",
    "[a](b)",
    "\\",
    " ",
    "~~~",
    "&#64;x",
]


def verdict_holding(words):
    mismatch = Mismatch(0, 1, 1, ("index", words), ((words, words),))
    return Verdict(
        Status.CHANGED,
        "iree",
        Kind.DIAGNOSTIC,
        Signature("id", words, "class", Kind.DIAGNOSTIC, Stage.COMPILE, "component", "Why."),
        explanation=words,
        latest="3.0.0",
        builds=("2.9.0", "3.0.0"),
        timeline=(
            Observation("2.9.0", Outcome.FAIL, words),
            Observation("3.0.0", Outcome.OTHER, words, log=words),
        ),
        findings=(Finding("a", f"A {words}", True, mismatch), Finding("b", f"B {words}")),
        reported_log=words,
        origin=words,
        notes=(words,),
        broken_links=(BrokenLink(words, words),),
        upgraded=Translation(
            words, (Command("iree-compile", (f"--flag={words}",)),), (Rewrite("rule", words),)
        ),
        edges=(
            Edge(
                "fixed",
                ("2.9.0", "3.0.0"),
                "iree-org/iree",
                ("a", "b"),
                (Suspect("c" * 40, words, (words,)),),
            ),
        ),
        duplicates=(Duplicate("iree-org/iree#1", words, words),),
    )


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_quoted_text_mentions_no_one_links_nothing_and_stays_in_its_place(words):
    blocks = MarkdownIt("commonmark").enable("table").parse(render(THREAD, verdict_holding(words)))
    inline = [token for block in blocks for token in block.children or ()]
    prose = " ".join(token.content for token in inline if token.type == "text")
    assert not re.search(r"@\w|#\d|GH-\d|https?://", prose)
    assert all(
        "github.com/iree-org/iree/" in token.attrs["href"] for token in inline if token.type == "link_open"
    )
    assert [token.content for token in inline if token.type == "html_inline"] == ["<sub>", "</sub>"]
    folds = [block.content[:9] for block in blocks if block.type == "html_block"]
    assert folds == ["<details>", "</details"] * 4


def test_it_stays_under_githubs_limit():
    assert len(render(THREAD, verdict_holding("`|x\n" * 100_000))) < 60_000


def test_a_bug_that_came_back_leads_with_the_live_range():
    old, live = Stretch("2", "3", ("1", "2"), ("3", "4")), Stretch("8", "9", ("7", "8"), None)
    verdict = Verdict(
        Status.REPRODUCES,
        "iree",
        latest="9",
        introduced=old.introduced,
        fixed=old.fixed,
        stretches=(old, live),
    )
    first, _, second, *_ = render(THREAD, verdict).splitlines()
    assert first.startswith("**Came back")
    assert second == "- **Came back** between `7` and `8`"


def test_the_command_to_paste_runs_only_the_compiler():
    args = (
        "--a=$(reboot); x",
        "--iree-hal-preprocess-executables-with=sh",
        "--load-pass-plugin=x.so",
        "@flags.txt",
        "--flagfile=f",
    )
    assert shlex.split(command_line([Command("iree-opt", args)])) == [
        "iree-opt",
        "repro.mlir",
        "--a=$(reboot); x",
    ]


@pytest.mark.parametrize(
    ("arg", "is_shown"),
    [
        ("--profile-actions-to=.bashrc", False),
        ("--info-output-file=Makefile", False),
        ("--iree-opt-splat-parameters=.bashrc", False),
        ("--device_profiling_output=a", False),
        ("--pass-pipeline=builtin.module(iree-io-export-parameters{path=.bashrc})", False),
        ("--snapshot-op-locations=tag=a,filename=.bashrc", False),
        ("--split-input-file", True),
        ("--compile-to=flow", True),
        ("--iree-preprocessing-convert-conv-to-channels-last=tiling-factor=16", True),
        ("--expected_output=@y.npy", True),
        ("--tosa-validate=profile=pro_fp", True),
        ("--iree-codegen-tuning-spec-path=spec.mlir", True),
        ("--check-prefix=SLOW", True),
    ],
)
def test_no_option_to_paste_writes_a_file(arg, is_shown):
    assert (arg in shlex.split(command_line([Command("iree-opt", (arg,))]))) == is_shown
