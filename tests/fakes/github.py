"""A fake GitHub on loopback. Requests and replies are checked against GitHub's OpenAPI description.

with FakeGitHub() as github:
    issue = github.add_issue("iree-org/iree", "Title", "Body", number=11625)
    ...  # Run the product with `github.environment`.
    assert len(issue.comments) == 1
"""

import contextlib
import itertools
import json
import re
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.fakes import github_schema
from tests.fakes.github_routes import ROUTES, Answer, Call
from tests.fakes.github_state import Comment, Issue, Repo, now, user_json
from tests.fakes.loopback import LoopbackServer

TOKEN = "ghp_token_of_the_fake"
LOGIN = "triage-bot"


class FakeGitHub:
    def __init__(self):
        self._server = LoopbackServer(_Handler)
        self._server.github = self
        self._server.handle_error = lambda *_: None  # Clients are killed on purpose.
        self._ids = itertools.count(3_000_000_000)  # Past 32 bits, as real ones are.
        self.url = self._server.url
        self.environment = {"TRIAGE_GITHUB_API_URL": self.url, "GITHUB_TOKEN": TOKEN}
        self._is_closed = False
        self.lock = threading.RLock()
        self.tokens = {TOKEN: LOGIN}
        self.app_login, self.app_public_key = "triage-app[bot]", None
        self.installation, self.app_permissions = 77, {"issues": "write", "actions": "read"}
        self.has_push_access = True
        self.scopes = None  # Only a classic token has them.
        self.gists, self.is_anonymous_limit_reached = {}, False
        self.dispatches = []  # (workflow, body)
        self.repos = {}  # By every name that each has had, in lower case.
        self.comments_by_id = {}
        self.created = []  # Every comment ever made through the API, deleted ones too.
        self.requests = []  # (verb, path)
        self.violations = []
        # Each takes a Call and may raise Answer: in place of the operation, or after it took effect.
        self.before = self.after = lambda call: None

    def __enter__(self):
        github_schema.description(github_schema.REST)
        self._server.__enter__()
        return self

    def __exit__(self, *_):
        self._is_closed = True
        self._server.__exit__()
        assert not self.violations, self.violations[:3]

    @property
    def writes(self):
        return [request for request in self.requests if request[0] != "GET"]

    def wait_until(self, condition):
        """For `before` and `after`: holds this request while others are answered."""
        while not (self._is_closed or condition()):
            threading.Condition(self.lock).wait(0.05)

    def repo(self, name):
        if name.lower() not in self.repos:
            self.repos[name.lower()] = Repo(self.url, 1000 + len(self.repos), name)
        return self.repos[name.lower()]

    def rename(self, old, new):
        with self.lock:
            self.repos[new.lower()] = self.repo(old)
            self.repo(old).name = new

    def register_app(self, key_file):
        key = rsa.generate_private_key(65537, 2048)
        form = Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()
        key_file.write_bytes(key.private_bytes(*form))
        self.app_public_key = key.public_key()

    def install_app(self, installation):
        """Ends the App's present installation, with its tokens. None leaves it uninstalled."""
        with self.lock:
            self.installation = installation
            self.tokens = {token: login for token, login in self.tokens.items() if login != self.app_login}

    def add_issue(self, repo, title, body, author="reporter", number=None, at=None, **fields):
        with self.lock:
            repo, at = self.repo(repo), at or now()
            number = number or next(reversed(repo.issues), 0) + 1
            fields.update(title=title, body=body, author=author, created_at=at, updated_at=at)
            repo.issues[number] = Issue(repo=repo, number=number, **fields)
            return repo.issues[number]

    def add_saved_issue(self, repo, path, **fields):
        """From the JSON of `gh issue view`."""
        saved = json.loads(path.read_text())
        created = datetime.fromisoformat(saved["createdAt"])
        issue = self.add_issue(repo, saved["title"], saved["body"], at=created, **fields)
        for comment in saved["comments"]:
            self.add_comment(issue, comment["body"], at=datetime.fromisoformat(comment["createdAt"]))
        return issue

    def add_comment(self, issue, body, author="commenter", at=None):
        with self.lock:
            at = at or now()
            comment = Comment(
                issue=issue, id=next(self._ids), body=body, author=author, created_at=at, updated_at=at
            )
            self.comments_by_id[comment.id] = comment
            issue.comments.append(comment)
            issue.updated_at = max(at, issue.updated_at)
            return comment

    def edit_comment(self, comment, body):
        comment.body, comment.updated_at = body, now()

    def delete_comment(self, comment):
        with self.lock:
            comment.issue.comments.remove(self.comments_by_id.pop(comment.id))
            comment.issue.change()

    def payload(self, action, subject, sender=None, **fields):
        """The event's name and the body of its delivery, for a Repo, an Issue or a Comment."""
        with self.lock:
            if isinstance(subject, Repo):
                event, repo = "repository", subject
            elif isinstance(subject, Issue):
                event, repo, fields["issue"] = "issues", subject.repo, subject.json()
            else:
                event, repo = "issue_comment", subject.issue.repo
                fields.update(issue=subject.issue.json(), comment=subject.json())
            sender = user_json(sender or getattr(subject, "author", "owner"))
            values = {"action": action, "repository": repo.json(), "sender": sender, **fields}
        return event, json.dumps(github_schema.delivery(event, values)).encode()

    def answer(self, call):
        try:
            with self.lock:
                self.requests.append((call.verb, call.path))
                self.before(call)
                template, status, operation = self._route(call)
                self._sign_in(call, template)
                github_schema.check_request(call.verb, template, call.query, call.body)
                values = operation(call)
                self.after(call)
            schema = github_schema.reply_schema(call.verb, template, status)
            if isinstance(values, dict | list):
                values = json.dumps(github_schema.reply(schema, values))
            return status, call.reply_headers, values or ""
        except Answer as answer:
            kind, errors = ("validation", {"errors": answer.errors}) if answer.errors else ("basic", {})
            error = github_schema.reply(
                {"$ref": f"#/components/schemas/{kind}-error"}, {"message": answer.message, **errors}
            )
            return answer.status, answer.headers, json.dumps(error)
        except Exception as error:
            self.violations.append(f"{call.verb} {call.path}: {error!r:.600}")
            return 500, {}, ""

    def _route(self, call):
        path = call.path
        if by_id := re.fullmatch(r"/repositories/(\d+)(.*)", path):
            path = next(f"/repos/{r.name}{by_id[2]}" for r in self.repos.values() if r.id == int(by_id[1]))
        if by_name := re.fullmatch(r"/repos/([^/]+/[^/]+)(.*)", path):
            call.repo = self.repos.get(by_name[1].lower())
            if call.repo is None or not call.repo.is_visible:
                raise Answer(404, "Not Found")
            if call.repo.name.lower() != by_name[1].lower():
                query = "&".join(f"{name}={value}" for name, value in call.query.items())
                location = f"{self.url}/repositories/{call.repo.id}{by_name[2]}?{query}".rstrip("?")
                raise Answer(301 if call.verb == "GET" else 307, "Moved Permanently", {"Location": location})
        for verb, template, pattern, status, operation in ROUTES:
            if verb == call.verb and (match := pattern.fullmatch(path)):
                call.names = match.groupdict()
                return template, status, operation
        # Git, the nightlies' page, and operations that find nothing here, such as comparing commits.
        assert not by_name or github_schema.is_described(call.verb, path), "GitHub has no such operation."
        raise Answer(404, "Not Found")

    def _sign_in(self, call, template):
        credential = call.credential
        if template.startswith("/app") or template.endswith("/installation"):
            with contextlib.suppress(jwt.PyJWTError):
                call.app_id = int(jwt.decode(credential, self.app_public_key, algorithms=["RS256"])["iss"])
                return
            raise Answer(401, "A JSON web token could not be decoded")
        call.login = self.tokens.get(credential)
        if call.login is None and (credential or call.verb != "GET"):
            raise Answer(401, "Bad credentials")
        if call.login is None and call.repo and call.repo.private:
            raise Answer(404, "Not Found")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        body = json.loads(self.rfile.read(length)) if length else None
        accept = self.headers.get("Accept", "")
        call = Call(self.server.github, self.command, url.path, dict(parse_qsl(url.query)), body, accept)
        call.credential = self.headers.get("Authorization", "").rpartition(" ")[2]
        status, headers, text = self.server.github.answer(call)
        content = text.encode()
        self.send_response(status)
        headers = {
            "Content-Type": "application/json; charset=utf-8",
            "Content-Length": len(content),
            **headers,
        }
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass
