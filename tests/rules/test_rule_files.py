"""A maintainer's own rule files."""

import pytest

from rules.model import Command, Release, Rewrite, RuleError
from rules.translate import Translator

RULES = """
- id: my-op
  since: {iree: 3.10}
  syntax: {"my.old $a : ${t:term}": "my.new($a) -> $t"}
  lossy: backward

- id: my-flag
  since: {IREE: 3.10.0}
  options: {my-old: my-new}
"""


def translator(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
    return Translator([tmp_path / "mine.yaml"])


@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_rules_work_both_ways(tmp_path, newline, encoding):
    mine = translator(tmp_path, RULES.replace("\n", newline), encoding)
    old = "%0 = my.old %a : f32", (Command("iree-compile", ("--my-old=1",)),)
    new = mine.translate(*old, Release("iree", "3.10.0"))
    assert (new.ir, new.commands) == ("%0 = my.new(%a) -> f32", (Command("iree-compile", ("--my-new=1",)),))
    back = mine.translate(new.ir, new.commands, Release("iree", "3.9.0"))
    assert (back.ir, back.commands) == old
    assert back.rewrites == (
        Rewrite("my-op", "my.new(…) -> … → my.old … : …", lossy=True),
        Rewrite("my-flag", "my-new → my-old"),
    )


def test_a_rule_replaces_the_bundled_one_with_its_id(tmp_path):
    mine = translator(tmp_path, "- {id: math-absf, since: {mlir: 99}, names: {math.abs: math.absf}}")
    assert mine.translate("math.absf %a", [], Release("mlir", "22")).ir == "math.abs %a"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id: a", "expected a list"),
        ("- [", "line"),
        ("- a", "entry 1: an entry must be a mapping"),
        ("- {id: a, names: {b: c}}", "entry a: `since` is missing"),
        ("- {id: a, since: {iree: 3}, name: {b: c}}", "entry a: unknown key `name`"),
        ("- {id: a, since: 3, names: {b: c}}", "`since` must be a mapping"),
        ("- {id: a, since: {circt: 3}, names: {b: c}}", "`since` must look like"),
        ("- {id: a, since: {iree: 3}}", "it changes nothing"),
        (
            "- {id: a, since: {iree: 3}, names: {b: c}, lossy: yes}",
            "`lossy` must be forward or backward or both",
        ),
        ("- {id: a, since: {iree: 3}, names: {b: c}, options: {b: c}}", "make it two entries"),
        ("- {id: a, since: {iree: 3}, syntax: {$x b: c $x}}", "must start with literal text"),
        ("- {id: a, since: {iree: 3}, syntax: {'b ${x:float}': c $x}}", "unknown kind 'float'"),
        ("- {id: a, since: {iree: 3}, syntax: {b $x: c $y}}", "neither way"),
        ("- {id: a, since: {iree: 3}, forward: os.system}", "entry a: No module named 'rules.transforms.os'"),
    ],
)
def test_a_bad_file_is_named_with_its_entry(tmp_path, text, message):
    with pytest.raises(RuleError, match=f"(?s)mine.yaml.*{message}"):
        translator(tmp_path, text)


def test_a_missing_file(tmp_path):
    with pytest.raises(RuleError, match=r"gone\.yaml"):
        Translator([tmp_path / "gone.yaml"])
