"""Tells whether a pass pipeline has anything to run on: an empty run also exits 0."""

import re
from functools import cache, partial

from reproducers.model import Command
from rules import pipelines

_ALWAYS_THERE = ("builtin.module", "any")


def missing_anchor(command: Command, ir: str) -> str:
    """The op that keeps every pass of the command from running, because the IR has none."""
    has_op = cache(partial(_has_op, ir))
    missing = [
        next((anchor for anchor in each.anchors if not has_op(anchor)), "")
        for pipeline in command.values("pass-pipeline")
        for each in pipelines.passes(pipeline)
    ]
    return missing[0] if missing and all(missing) else ""


def _has_op(ir: str, name: str) -> bool:
    spelt = r"(?:func\.|builtin\.)?func" if name in ("func.func", "builtin.func", "func") else re.escape(name)
    return name in _ALWAYS_THERE or bool(re.search(rf'(?<![\w.#!]){spelt}(?:"\s*\(|\s+(?!=))', ir))
