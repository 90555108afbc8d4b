"""Puts untrusted text into GitHub Markdown so that it stays text: no mention, link or markup."""

import re

from reproducers.model import IssueRef

_BACKTICKS = re.compile(r"`+")
_CONTROL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!]")
# A backslash does not stop GitHub from mentioning or linking, but a zero-width space does.
_AUTOLINK = re.compile(r"(@|#(?=\d)|GH(?=-\d)|:(?=//)|\bwww(?=\.))", re.IGNORECASE)


def printable(untrusted: str) -> str:
    """Without terminal escapes and other control characters."""
    return _CONTROL.sub("", untrusted)


def shorten(untrusted: str, limit: int) -> str:
    """Cut between words where that loses little."""
    return (
        untrusted if len(untrusted) <= limit else re.sub(r"\s+\S{0,30}\Z", "", untrusted[: limit - 1]) + "…"
    )


def text(untrusted: str, limit: int = 400) -> str:
    """One line of prose, also safe in a table cell."""
    return _AUTOLINK.sub("\\1\u200b", _MARKUP.sub(r"\\\g<0>", _one_line(untrusted, limit)))


def code(untrusted: str, limit: int = 200) -> str:
    """Inline code. For a table cell use `cell`."""
    line = _one_line(untrusted, limit)
    ticks = "`" * (_longest_ticks(line) + 1)
    padding = " " if "`" in line or not line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def cell(untrusted: str, limit: int = 200) -> str:
    """Inline code in a table, where a pipe would end the cell even between backticks."""
    return code(untrusted.replace("|", "¦"), limit)


def fence(untrusted: str, language: str = "text", limit: int = 4000) -> str:
    body = shorten(printable(untrusted[: limit * 2]).strip("\n"), limit)
    ticks = "`" * max(3, _longest_ticks(body) + 1)
    return f"{ticks}{language}\n{body}\n{ticks}"


def issue_link(key: str) -> str:
    """A link to `owner/repo#N` that leaves no backlink on the issue; other keys are file paths."""
    issue = IssueRef.parse(key)
    return (
        f"[{code(key)}](https://redirect.github.com/{issue.repo}/issues/{issue.number})"
        if issue
        else cell(key)
    )


def _one_line(untrusted: str, limit: int) -> str:
    return shorten(" ".join(printable(untrusted[: limit * 4]).split()), limit)


def _longest_ticks(content: str) -> int:
    return max(map(len, _BACKTICKS.findall(content)), default=0)
