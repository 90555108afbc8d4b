"""The operations of the fake GitHub, under their names in the OpenAPI description."""

import re
import time
import uuid
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import unquote, urlencode

from tests.fakes.github_state import now, stamp, user_json

ROUTES = []
REPO = "/repos/{owner}/{repo}"
ISSUE = REPO + "/issues/{issue_number}"
COMMENT = REPO + "/issues/comments/{comment_id}"
NUMBERS = ("issue_number", "pull_number", "comment_id", "installation_id", "run_id", "artifact_id")
DEEPEST_PAGE = 99
LONGEST_DIFF = 20_000


class Answer(Exception):
    """A reply other than the operation's success."""

    def __init__(self, status, message="", headers=None, errors=()):
        self.status, self.message, self.headers, self.errors = status, message, headers or {}, errors


def spammed():
    error = {
        "resource": "IssueComment",
        "code": "abuse",
        "field": "base",
        "message": "was submitted too quickly",
    }
    return Answer(422, "Validation Failed", errors=[error])


def rate_limited(reset):
    return Answer(
        403, "API rate limit exceeded", {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(reset)}
    )


@dataclass
class Call:
    github: object
    verb: str
    path: str
    query: dict
    body: object
    accept: str
    credential: str = ""
    app_id: int = 0
    login: str | None = None
    repo: object = None
    names: dict = field(default_factory=dict)
    reply_headers: dict = field(default_factory=dict)

    @property
    def issue(self):
        issue = self.repo.issues.get(int(self.names["issue_number"]))
        if issue is None or (issue.moved_to and not issue.moved_to.repo.is_visible):
            raise Answer(404, "Not Found")
        if issue.deleted:
            raise Answer(410, "This issue was deleted")
        if issue.moved_to:
            raise Answer(301, "Moved Permanently", {"Location": issue.moved_to.url})
        return issue

    @property
    def comment(self):
        comment = self.github.comments_by_id.get(int(self.names["comment_id"]))
        if comment is None:
            raise Answer(404, "Not Found")
        return comment

    def page(self, items):
        size, page = min(int(self.query.get("per_page", 30)), 100), int(self.query.get("page", 1))
        if page > DEEPEST_PAGE:
            raise Answer(422, "Pagination with the page parameter is not supported for large datasets")
        last = -(-len(items) // size)
        if page < last:
            self.reply_headers["Link"] = ", ".join(
                f'<{self.github.url}{self.path}?{urlencode({**self.query, "page": number})}>; rel="{relation}"'
                for relation, number in (("next", page + 1), ("last", last))
            )
        return items[(page - 1) * size : page * size]

    def listing(self, items, direction):
        since = datetime.fromisoformat(self.query.get("since", "1970-01-01T00:00:00Z"))
        by = self.query.get("sort", "created") + "_at"
        items = sorted(
            (item for item in items if item.updated_at >= since), key=lambda item: getattr(item, by)
        )
        descending = self.query.get("direction", direction) == "desc"
        return [item.json() for item in self.page(items[::-1] if descending else items)]


def route(verb, template, status=200):
    pattern = re.sub(
        r"\{(\w+)\}",
        lambda m: rf"(?P<{m[1]}>{'[0-9]+' if m[1] in NUMBERS else '[^/]+'})",
        template,
    )

    def register(operation):
        ROUTES.append((verb, template, re.compile(pattern), status, operation))
        return operation

    return register


@route("GET", "/user")
def get_user(call):
    if call.login is None:
        raise Answer(401, "Requires authentication")
    if call.login.endswith("[bot]"):
        raise Answer(403, "Resource not accessible by integration")
    return user_json(call.login)


@route("GET", "/app")
def get_app(call):
    return {"slug": call.github.app_login.removesuffix("[bot]")}


@route("GET", REPO + "/installation")
def get_installation(call):
    if call.github.installation is None:
        raise Answer(404, "Not Found")
    return {"id": call.github.installation, "permissions": call.github.app_permissions}


@route("POST", "/app/installations/{installation_id}/access_tokens", 201)
def create_token(call):
    if int(call.names["installation_id"]) != call.github.installation:
        raise Answer(404, "Not Found")
    token = f"ghs_{call.app_id}_{uuid.uuid4().hex}"
    call.github.tokens[token] = call.github.app_login
    return {"token": token, "expires_at": stamp(now() + timedelta(hours=1))}


@route("GET", REPO)
def get_repo(call):
    if call.github.scopes is not None:
        call.reply_headers["X-OAuth-Scopes"] = call.github.scopes
    return call.repo.json()


@route("GET", "/gists/{gist_id}")
def get_gist(call):
    if call.login and call.login.endswith("[bot]"):
        raise Answer(403, "Resource not accessible by integration")
    if not call.login and call.github.is_anonymous_limit_reached:
        raise rate_limited(time.time() + 3000)
    return {"files": {"a.md": {"content": call.github.gists[call.names["gist_id"]]}}}


@route("GET", REPO + "/collaborators/{username}/permission")
def get_permission(call):
    if not call.github.has_push_access:
        raise Answer(403, "Must have push access to view collaborator permission.")
    login = unquote(call.names["username"])
    role = call.repo.roles.get(login, "read")
    return {"permission": {"triage": "read", "maintain": "write"}.get(role, role), "role_name": role}


@route("GET", REPO + "/issues")
def list_issues(call):
    state, labels = (
        call.query.get("state", "open"),
        set(call.query.get("labels", "").lower().split(",")) - {""},
    )
    issues = [
        issue
        for issue in call.repo.issues.values()
        if state in ("all", issue.state)
        and labels <= {label.lower() for label in issue.labels}
        and not (issue.deleted or issue.moved_to)
    ]
    return call.listing(issues, "desc")


@route("GET", REPO + "/issues/comments")
def list_all_comments(call):
    comments = call.github.comments_by_id.values()
    return call.listing([comment for comment in comments if comment.issue.repo is call.repo], "asc")


@route("GET", ISSUE)
def get_issue(call):
    return call.issue.json()


@route("GET", REPO + "/pulls/{pull_number}")
def get_diff(call):
    assert "diff" in call.accept
    patch = call.repo.issues[int(call.names["pull_number"])].patch
    if patch.count("\n") > LONGEST_DIFF:
        raise Answer(406, f"Sorry, the diff exceeded the maximum number of lines ({LONGEST_DIFF})")
    return patch


@route("GET", ISSUE + "/events")
def list_events(call):
    actor = user_json("maintainer")
    return [
        {"event": name, "created_at": stamp(at), "actor": actor} for name, at in call.page(call.issue.events)
    ]


@route("POST", REPO + "/actions/workflows/{workflow_id}/dispatches", 204)
def dispatch_workflow(call):
    call.github.dispatches.append((call.names["workflow_id"], call.body))


@route("GET", ISSUE + "/comments")
def list_comments(call):
    return call.listing(call.issue.comments, "asc")


def _comment_body(call):
    if len(call.body["body"]) > 65536:
        raise Answer(422, "Body is too long (maximum is 65536 characters)")
    return call.body["body"]


@route("POST", ISSUE + "/comments", 201)
def create_comment(call):
    if call.issue.locked:
        raise Answer(403, "Unable to create comment because issue is locked.")
    comment = call.github.add_comment(call.issue, _comment_body(call), call.login)
    call.github.created.append(comment)
    return comment.json()


@route("PATCH", COMMENT)
def edit_comment(call):
    call.github.edit_comment(call.comment, _comment_body(call))
    return call.comment.json()


@route("DELETE", COMMENT, 204)
def delete_comment(call):
    call.github.delete_comment(call.comment)


@route("POST", COMMENT + "/reactions", 201)
def create_reaction(call):
    if call.body["content"] not in call.comment.reactions:
        call.comment.reactions.append(call.body["content"])
    return {"content": call.body["content"], "user": user_json(call.login)}


@route("GET", ISSUE + "/labels")
def list_labels(call):
    return [{"name": name} for name in call.page(call.issue.labels)]


@route("POST", ISSUE + "/labels")
def add_labels(call):
    call.issue.change(labels=list(dict.fromkeys([*call.issue.labels, *call.body["labels"]])))
    return list_labels(call)


@route("DELETE", ISSUE + "/labels/{name}")
def remove_label(call):
    call.issue.change(labels=[name for name in call.issue.labels if name != unquote(call.names["name"])])
    return list_labels(call)
