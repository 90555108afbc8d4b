"""Judges what a tool printed against what the reporter says it should and does print."""

import re
from collections import Counter
from collections.abc import Sequence

from reproducers.model import Outcome

# What printers change between builds without changing the meaning, in order.
_NOISE = (
    (re.compile(r"//.*|loc\(.*\)|base@ = 0x\w+"), ""),  # Comments, locations, addresses.
    (re.compile(r"%[\w$.#:-]+"), "%"),  # Value names.
    (re.compile(r"\^\w+"), "^"),  # Block names.
    (re.compile(r"(#map|#set)\d*"), r"\1"),  # Alias numbers.
    (re.compile(r"\b(?:func|builtin|std)\.|\s+"), ""),  # Optional dialect prefixes, spacing.
)
_NUMBER = re.compile(r"-?\d+\.\d*(?:e[-+]?\d+)?")


def judge(printed: str, expected: str, wrong: str, source: str, is_ir: bool) -> tuple[Outcome, str]:
    """`source` is the input: a wrong output's lines that were already there prove nothing."""
    lines, right_lines, wrong_lines = _lines(printed), _lines(expected), _lines(wrong)
    is_right = bool(right_lines) and _in_order(right_lines, lines)
    is_wrong = bool(wrong_lines) and _shows(wrong_lines, lines, _lines(source))
    if is_right and not (is_wrong and len(wrong_lines) > len(right_lines)):
        return Outcome.PASS, "prints what the reporter expects"
    if is_wrong:
        return Outcome.FAIL, "prints the reported wrong output"
    if right_lines and not (wrong_lines and is_ir):
        return Outcome.FAIL, "does not print what the reporter expects"
    if wrong_lines and not right_lines:
        return Outcome.PASS, "does not print the reported wrong output"
    return Outcome.SKIP, "prints neither the expected nor the reported output"


def _shows(wrong: Sequence[str], printed: Sequence[str], source: Sequence[str]) -> bool:
    if not any(line.startswith("func") for line in wrong):
        return _in_order(wrong, printed)
    # A whole function: the bug is in the lines that it gained, or else in those that it lost.
    gained, lost = Counter(wrong) - Counter(source), Counter(source) - Counter(wrong)
    return gained <= Counter(printed) and (bool(gained) or not lost & (Counter(printed) - Counter(wrong)))


def _in_order(wanted: Sequence[str], lines: Sequence[str]) -> bool:
    remaining = iter(lines)
    return all(any(_holds(line, each) for line in remaining) for each in wanted)


def _holds(line: str, part: str) -> bool:
    return bool(re.search(rf"(?<![\d-]){re.escape(part)}(?!\d)", line))


def _lines(text: str) -> list[str]:
    lines = []
    for line in text.splitlines():
        for pattern, replacement in _NOISE:
            line = pattern.sub(replacement, line)
        lines.append(_NUMBER.sub(lambda number: f"{float(number[0]):.5g}", line))
    return [line for line in lines if line.strip("{}.") not in ("", "module")]
