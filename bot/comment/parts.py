"""Pieces of Markdown that several kinds of comment have."""

from collections.abc import Sequence

from bot.markdown import cell, fence, text
from reproducers.model import Mismatch, Translation

IR_SHOWN = 20_000


def folded(summary: str, sections: Sequence[str]) -> str:
    body = "\n\n".join(filter(None, sections))
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>" if body else ""


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def values(mismatch: Mismatch) -> str:
    rows = [[cell(value) for value in row] for row in mismatch.rows]
    head = [*map(text, mismatch.columns)]
    return f"Result {mismatch.result}, from its first difference:\n\n{table(head, rows)}"


def program(form: Translation) -> str:
    if 0 < len(form.ir) <= IR_SHOWN:
        return fence(form.ir, "mlir", IR_SHOWN)
    return "The program is binary or too large to show: `triage rerun --export` writes it."
