"""Every bundled rule does what its own example says, in each direction that it has."""

import shlex

import pytest

from rules.engine.commands import apply_to_command
from rules.engine.ir import apply_to_ir
from rules.engine.steps import make_step
from rules.engine.text import mask, unmask
from rules.model import Command
from rules.translate import bundled_rules

RULES = bundled_rules()


def apply(rule, direction, text):
    step = make_step(rule, direction)
    if rule.is_for_commands:
        tool, *args = shlex.split(text)
        command, rewrite = apply_to_command(step, Command(tool, tuple(args)), mask(rule.given or ""))
        return shlex.join((command.tool, *command.args)), rewrite
    code, rewrite = apply_to_ir(step, mask(text))
    return unmask(code, text), rewrite


def directions(rule):
    ways = [rule.only] if rule.only else ["forward", "backward"]
    return [way for way in ways if way in rule.transforms or make_step(rule, way).pairs]


def test_ids_are_unique():
    ids = [rule.id for rule in RULES]
    assert sorted(ids) == sorted(set(ids))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_example(rule):
    old, new, *restored = rule.example
    cases = {"forward": (old, new), "backward": (new, restored[0] if restored else old)}
    assert directions(rule)
    for direction in directions(rule):
        before, after = cases[direction]
        result, rewrite = apply(rule, direction, before)
        words = shlex.split if rule.is_for_commands else str.split
        assert words(result) == words(after)
        assert rewrite.rule == rule.id
        assert apply(rule, direction, result) == (result, None), "applying it again changes nothing"
