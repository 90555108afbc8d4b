"""The calls that the bot makes on one repository."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import parse_qs, quote, urlsplit

from bot.config import Settings
from bot.github.client import PAGE_SIZE, request, require_credentials, token
from bot.github.model import App, Comment, Issue, IssueEvent, Label, Permission, Repository, User, Writing
from bot.github.transport import Refused, Reply
from reproducers.model import REPO_NAME, InputError

ANY_USER = "ghost"  # It stands in for deleted accounts, so it exists on every GitHub.

_logins: dict[tuple[str, int, str], str] = {}


class Page[W: Writing](NamedTuple):
    items: list[W]
    pages_left: int  # As far as GitHub says: some listings name no last page.


class RepoApi:
    def __init__(self, settings: Settings, name: str) -> None:
        if not REPO_NAME.fullmatch(name):
            raise InputError(f"A repository is written owner/name, not {name!r}.")
        self.settings = settings
        self.name = name

    def repository(self) -> Repository:
        return self._send("GET", "").parse(Repository)

    def issue(self, number: int) -> Issue:
        return self._send("GET", f"/issues/{number}").parse(Issue)

    def diff(self, number: int) -> str:
        return self._send("GET", f"/pulls/{number}", accept="application/vnd.github.diff").text

    def comments(self, number: int) -> list[Comment]:
        return [
            item for reply in self._pages(f"/issues/{number}/comments") for item in reply.parse(list[Comment])
        ]

    def labels(self, number: int) -> set[str]:
        replies = self._pages(f"/issues/{number}/labels")
        return {label.name for reply in replies for label in reply.parse(list[Label])}

    def events(self, number: int) -> list[IssueEvent]:
        replies = self._pages(f"/issues/{number}/events")
        return [event for reply in replies for event in reply.parse(list[IssueEvent])]

    def last_activity(self) -> datetime | None:
        query = {"state": "all", "sort": "updated", "direction": "desc", "per_page": 1}
        newest = self._send("GET", "/issues", query=query).parse(list[Issue])
        return newest[0].updated_at if newest else None

    def issues_since(self, since: datetime, state: str = "all", labels: str = "") -> Iterator[Page[Issue]]:
        """Pull requests are among them."""
        return self._walk(
            "/issues", list[Issue], since, state=state, **({"labels": labels} if labels else {})
        )

    def comments_since(self, since: datetime) -> Iterator[Page[Comment]]:
        return self._walk("/issues/comments", list[Comment], since)

    def can_triage(self, login: str) -> bool:
        """Asks GitHub: a payload's `author_association` is no permission. False if GitHub will not say."""
        rights = self._permission(login) if login else None
        return rights is not None and (
            rights.permission in ("admin", "write") or rights.role_name == "triage"
        )

    def tells_roles(self) -> bool:
        """Whether `can_triage` gets answers. GitHub gives them only to those with push access."""
        return self._permission(ANY_USER) is not None

    def own_login(self) -> str:
        """The account that the bot's comments appear under. Empty for the token of an App or a workflow."""
        github = self.settings.github
        key = (github.api_url, github.app_id, token())
        if key not in _logins:
            require_credentials(self.settings)
            _logins[key] = self._ask_login()
        return _logins[key]

    def create_comment(self, number: int, body: str) -> Comment:
        return self._send("POST", f"/issues/{number}/comments", body={"body": body}).parse(Comment)

    def edit_comment(self, comment: Comment, body: str) -> None:
        self._send("PATCH", f"/issues/comments/{comment.id}", body={"body": body})

    def delete_comment(self, comment: Comment) -> None:
        self._send("DELETE", f"/issues/comments/{comment.id}")

    def react(self, comment_id: int, content: str) -> None:
        self._send("POST", f"/issues/comments/{comment_id}/reactions", body={"content": content})

    def add_label(self, number: int, label: str) -> None:
        self._send("POST", f"/issues/{number}/labels", body={"labels": [label]})

    def remove_label(self, number: int, label: str) -> None:
        self._send("DELETE", f"/issues/{number}/labels/{quote(label, safe='')}")

    def _permission(self, login: str) -> Permission | None:
        try:
            return self._send("GET", f"/collaborators/{quote(login, safe='')}/permission").parse(Permission)
        except Refused as refusal:
            if refusal.status == 403:
                return None
            if refusal.is_gone:
                return Permission("none")
            raise

    def _ask_login(self) -> str:
        if self.settings.github.app_id:
            return request(self.settings, "", "GET", "/app").parse(App).slug + "[bot]"
        try:
            return request(self.settings, "", "GET", "/user").parse(User).login
        except Refused as refusal:
            if refusal.status == 403:  # An installation's token belongs to no user.
                return ""
            raise

    def _walk[W: Writing](
        self, path: str, kind: type[list[W]], since: datetime, **filters: str
    ) -> Iterator[Page[W]]:
        """Least recently updated first. An item can come twice.

        Each request starts where the last ended. Page numbers would skip an item whenever an earlier
        one is updated meanwhile, and GitHub refuses deep pages.
        """
        while True:
            start = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
            for reply in self._pages(path, sort="updated", direction="asc", since=start, **filters):
                items = reply.parse(kind)
                last_page = parse_qs(urlsplit(reply.link("last")).query).get("page", ["1"])[0]
                yield Page(items, int(last_page) - 1)
                if reply.link("next") and items and items[-1].updated_at > since:
                    since = items[-1].updated_at
                    break
            else:
                return

    def _pages(self, path: str, **query: str) -> Iterator[Reply]:
        reply = self._send("GET", path, query={"per_page": PAGE_SIZE, **query})
        yield reply
        while url := reply.link("next"):
            reply = request(self.settings, self.name, "GET", url)
            yield reply

    def _send(self, verb: str, path: str, **details: Any) -> Reply:
        return request(self.settings, self.name, verb, f"/repos/{self.name}{path}", **details)
