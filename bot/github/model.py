"""The parts of GitHub's replies and deliveries that the bot reads."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

# Every comment of the bot starts with this.
MARKER = "<!-- mlir-triage"


class User(Struct, frozen=True):
    login: str
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot"


class App(Struct, frozen=True):
    slug: str


class Installation(Struct, frozen=True):
    id: int
    permissions: dict[str, str] = {}


class IssueEvent(Struct, frozen=True):
    event: str
    created_at: datetime
    actor: User | None = None


class Permission(Struct, frozen=True):
    permission: str
    role_name: str = ""


class Label(Struct, frozen=True):
    name: str


class Repository(Struct, frozen=True):
    id: int
    full_name: str
    private: bool


class Writing(Struct, frozen=True, kw_only=True):
    created_at: datetime
    updated_at: datetime
    body: str | None = None
    user: User | None = None  # None once the account is deleted.

    @property
    def text(self) -> str:
        return self.body or ""

    @property
    def author(self) -> str:
        return self.user.login if self.user else ""

    @property
    def by_app(self) -> bool:
        return self.user is not None and self.user.is_bot

    @property
    def by_bot(self) -> bool:
        """Ours is known by its marker, since with a personal token it shares a person's account."""
        return self.text.startswith(MARKER) or self.by_app


class Issue(Writing, frozen=True, kw_only=True):
    number: int
    title: str
    state: str = "open"
    state_reason: str | None = None  # Of the last closing or reopening, however long ago.
    closed_at: datetime | None = None
    comments: int = 0
    labels: tuple[Label, ...] = ()
    repository_url: str = ""
    pull_request: dict[str, object] | None = None

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def completed_at(self) -> datetime | None:
        """When it was closed, unless that was as a duplicate or as not planned."""
        return self.closed_at if not self.is_open and self.state_reason == "completed" else None

    @property
    def is_pull_request(self) -> bool:
        return self.pull_request is not None


class Comment(Writing, frozen=True, kw_only=True):
    id: int
    html_url: str = ""
    issue_url: Annotated[str, Meta(pattern=r"/issues/[0-9]{1,9}$")]

    @property
    def issue_number(self) -> int:
        return int(self.issue_url.rpartition("/")[2])

    @property
    def is_on_pull_request(self) -> bool:
        return self.html_url.split("/")[-2:-1] == ["pull"]
