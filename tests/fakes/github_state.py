"""What the fake GitHub holds, and how it spells that in JSON."""

from dataclasses import dataclass, field
from datetime import UTC, datetime


def now():
    return datetime.now(UTC).replace(microsecond=0)


def stamp(time):
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"


def user_json(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@dataclass(eq=False)
class Repo:
    api: str
    id: int
    name: str
    private: bool = False
    roles: dict = field(default_factory=dict)  # login -> read, triage, write, maintain or admin
    issues: dict = field(default_factory=dict)
    is_visible: bool = True  # To the bot's credentials.

    @property
    def url(self):
        return f"{self.api}/repos/{self.name}"

    def json(self):
        owner, name = self.name.split("/")
        return {
            "id": self.id,
            "name": name,
            "full_name": self.name,
            "owner": user_json(owner),
            "private": self.private,
            "url": self.url,
        }


@dataclass(eq=False, kw_only=True)
class Writing:
    body: str | None
    author: str | None
    created_at: datetime
    updated_at: datetime

    def json(self):
        return {
            "body": self.body,
            "user": user_json(self.author),
            "created_at": stamp(self.created_at),
            "updated_at": stamp(self.updated_at),
        }


@dataclass(eq=False, kw_only=True)
class Issue(Writing):
    repo: Repo
    number: int
    title: str
    state: str = "open"
    state_reason: str | None = None
    closed_at: datetime | None = None
    events: list = field(default_factory=list)  # (name, time)
    labels: list = field(default_factory=list)
    patch: str | None = None  # Set for a pull request.
    locked: bool = False
    deleted: bool = False
    moved_to: Issue | None = None
    comments: list = field(default_factory=list)

    @property
    def url(self):
        return f"{self.repo.url}/issues/{self.number}"

    def change(self, **fields):
        if fields.get("state", self.state) != self.state:
            is_closing = fields["state"] == "closed"
            self.state_reason, self.closed_at = ("completed", now()) if is_closing else ("reopened", None)
            self.events.append(("closed" if is_closing else "reopened", now()))
        vars(self).update(fields, updated_at=now())

    def json(self):
        return {
            **super().json(),
            "id": self.repo.id * 1_000_000 + self.number,
            "number": self.number,
            "title": self.title,
            "state": self.state,
            "state_reason": self.state_reason,
            "closed_at": self.closed_at and stamp(self.closed_at),
            "locked": self.locked,
            "labels": [{"name": name} for name in self.labels],
            "comments": len(self.comments),
            "url": self.url,
            "repository_url": self.repo.url,
            **(
                {}
                if self.patch is None
                else {"pull_request": {"url": f"{self.repo.url}/pulls/{self.number}"}}
            ),
        }


@dataclass(eq=False, kw_only=True)
class Comment(Writing):
    issue: Issue
    id: int
    reactions: list = field(default_factory=list)

    @property
    def html_url(self):
        kind = "issues" if self.issue.patch is None else "pull"
        return f"https://github.com/{self.issue.repo.name}/{kind}/{self.issue.number}#issuecomment-{self.id}"

    def json(self):
        return {**super().json(), "id": self.id, "html_url": self.html_url, "issue_url": self.issue.url}
