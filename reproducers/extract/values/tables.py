"""Rewrites Markdown tables as sentences, each a label and its values."""

import re

from reproducers.extract.values.labels import label_of
from rules.toolchains import CPU

_TABLE = re.compile(r"^([^\n|]*+\|[^\n]*+)\n[ \t|:-]*+\n((?>(?:[^\n|]*+\|[^\n]*+\n?)+))", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?(?:\d[\d.e+-]*+|nan|inf)", re.IGNORECASE)


def tables_as_sentences(text: str) -> str:
    return _TABLE.sub(_sentences, text) if "|" in text else text


def _sentences(table: re.Match[str]) -> str:
    header = _cells(table[1])
    rows = [cells for line in table[2].splitlines() if len(cells := _cells(line)) == len(header)]
    labels = [row[0][:100] if label_of(row[0][:100], CPU) or "result" in row[0] else "" for row in rows]
    if len(rows) > 1 and not any(labels) and all(_NUMBER.fullmatch(row[-1]) for row in rows):
        # A row for each element.
        said = [f"{name}: [{' '.join(column)}]" for name, *column in zip(header, *rows, strict=True)]
    else:
        said = [
            f"{label} {name[:100]}: {cell}"
            for label, row in zip(labels, rows, strict=True)
            for name, cell in zip(header, row, strict=True)
            if cell != label
        ]
    return "".join(f"\n\n{sentence}\n\n" for sentence in said)


def _cells(line: str) -> list[str]:
    return [cell.strip(" `*") for cell in line.strip().strip("|").split("|")]
