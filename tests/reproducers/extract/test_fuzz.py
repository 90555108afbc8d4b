import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproducers.extract import limits
from reproducers.extract.commands.shell import read_pipelines
from reproducers.model import InputError
from tests.reproducers.extract.threads import IR, fence, report

BODIES = [
    json.loads(path.read_text())["body"]
    for path in sorted((Path(__file__).parents[2] / "cases").glob("*/*/issue.json"))
]
MARKS = [
    *"`'\"\\|<>{}()[]%#@$=:,;-.\n \t",
    *(
        "```",
        "```mlir\n",
        "<pre>",
        "> ",
        "// RUN: ",
        "...",
        "mlir-opt ",
        "iree-run-module ",
        "iree-compile ",
        "--input=",
        "-o ",
    ),
    *(
        "func.func @f(",
        "%0 = a.b ",
        "error: ",
        "expected ",
        "2xf32=",
        "1e999",
        "| a | b |\n|-|-|\n",
        "+++ b/a.mlir\n@@ \n+",
    ),
]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
noise = st.lists(st.sampled_from(MARKS) | st.text(max_size=3), max_size=12).map("".join)


@st.composite
def damaged_bodies(draw):
    body = draw(st.sampled_from(BODIES))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(body)))
        body = body[:start] + draw(noise) + body[start + draw(st.integers(0, 40)) :]
    return body


@seeded
@given(st.lists(damaged_bodies(), min_size=1, max_size=2), st.sampled_from(["", "Wrong values", "It hangs"]))
def test_any_thread_gives_candidates_or_a_reason(bodies, title):
    found = report(*bodies, title=title)
    assert bool(found.readings) != bool(found.reason)
    assert all(candidate.commands and candidate.ir for candidate in found.readings)


@seeded
@given(st.lists(noise, max_size=4).map(" ".join))
def test_any_command_line_gives_only_options(text):
    commands = [part.command for chain in read_pipelines(f"mlir-opt {text}") for part in chain]
    assert all(
        arg.startswith("-") and not arg.startswith("-o=") for command in commands for arg in command.args
    )


def test_too_many_stretches_are_refused():
    with pytest.raises(InputError, match=f"more than {limits.PIECES}"):
        report((fence("x") + "y") * limits.PIECES)


def test_too_large_a_thread_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "THREAD_BYTES", limits.MB)
    with pytest.raises(InputError, match="larger than 1 MB"):
        report(IR, " " * limits.MB)
