"""Tells whether a pass pipeline has anything to run on: an empty run also exits 0."""

import re

from reproducers.model import Command

_PART = re.compile(r"\{[^{}]*\}|([\w.-]+)(\s*\()?|\)")
_ALWAYS_THERE = ("builtin.module", "any")


def missing_anchor(command: Command, ir: str) -> str:
    """The op that keeps every pass of the command from running, because the IR has none."""
    missing = ""
    for pipeline in command.values("pass-pipeline"):
        absent: list[str] = []  # For each open anchor, its name if the IR lacks it.
        for part in _PART.finditer(pipeline):
            if part[2]:
                absent.append("" if _has_op(ir, part[1]) else part[1])
            elif part[0] == ")":
                absent = absent[:-1]
            elif part[1] and not any(absent):
                return ""
            elif part[1]:
                missing = missing or next(filter(None, absent))
    return missing


def _has_op(ir: str, name: str) -> bool:
    spelt = r"(?:func\.|builtin\.)?func" if name in ("func.func", "builtin.func", "func") else re.escape(name)
    return name in _ALWAYS_THERE or bool(re.search(rf'(?<![\w.#!]){spelt}(?:"\s*\(|\s+(?!=))', ir))
