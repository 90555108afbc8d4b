"""What people wrote, and the names under which GitHub knows it."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

REPO_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/(?!\.\.?(?![\w.-]))[\w.-]+", re.ASCII)
_ISSUE = re.compile(
    rf"(?:(?:https?://[^/\s]+|(?:www\.)?github\.com)/(?:repos/)?)?({REPO_NAME.pattern})"
    r"(?:#(\d{1,9})|/(?:issues|pulls?)/(\d{1,9})(?:[/?#].*)?)",
    re.IGNORECASE,
)


class IssueRef(NamedTuple):
    repo: str  # owner/name
    number: int

    @classmethod
    def parse(cls, text: str) -> IssueRef | None:
        """From `owner/repo#N`, or from the address of an issue or pull request. None for a file's key."""
        match = _ISSUE.fullmatch(text.strip())
        return cls(match[1], int(match[2] or match[3])) if match else None

    @property
    def key(self) -> str:
        return f"{self.repo}#{self.number}"


@dataclass(frozen=True)
class Post:
    body: str
    author: str = ""
    created_at: datetime | None = None


@dataclass(frozen=True)
class Thread:
    """An issue, a pull request or a file. `posts` holds the opening post, then the comments."""

    title: str
    posts: tuple[Post, ...]
    repo: str = ""  # owner/name
    number: int | None = None
    path: str = ""  # Set when it was read from a file.
    is_open: bool = True
    is_pull_request: bool = False
    is_private: bool = False
    patch: str = ""  # The unified diff of a pull request.

    @property
    def key(self) -> str:
        """What its results are stored under."""
        return IssueRef(self.repo, self.number).key if self.repo and self.number else self.path
