"""Writes to an issue. Every function here can be repeated, or interrupted and repeated."""

import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine

from bot.comment import render, render_request
from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.commands import is_ignored
from bot.github.comment_state import VERDICT_MARKER, CommentState, news, not_fixed
from bot.github.model import MARKER, Comment
from db import checks
from db.locks import exclusive
from reproducers.builds.listings import digest
from reproducers.model import InputError, Status, Thread, Verdict

MAX_CHARACTERS = 65_536
NEW_FOR = timedelta(days=7)


def publish(settings: Settings, engine: Engine, thread: Thread, verdict: Verdict, asked: bool) -> str | None:
    """Brings the issue's one comment up to date. Returns its URL, or None if the bot stays silent.

    A what-if verdict never replaces a standing one there: it gets a comment of its own.
    """
    if not thread.repo or not thread.number:
        raise InputError("Only a GitHub issue or pull request can be commented on.")
    check = checks.load(engine, thread.key)
    if verdict.is_what_if and check.fingerprint:
        body = render(thread, verdict)  # The same answer is not posted twice, and another one is.
        return post_once(settings, thread.repo, thread.number, f"what if {digest(body)}", body)
    # The lock leaves out the repository's name, which can change while it is held.
    with exclusive(engine, thread.number):
        url = _update(RepoApi(settings, thread.repo), thread.number, thread, verdict, asked)
    if url:
        checks.mark_commented(engine, thread.key)
    checks.mark_published(engine, thread.key, _edition(check, thread))
    return url


def is_published(engine: Engine, thread: Thread) -> bool:
    """Whether `publish` has already dealt with the standing verdict."""
    check = checks.load(engine, thread.key)
    return check.published == _edition(check, thread)


def _edition(check: checks.Check, thread: Thread) -> str:
    return f"{check.fingerprint} {'open' if thread.is_open else 'closed'}"


def _update(api: RepoApi, number: int, thread: Thread, verdict: Verdict, asked: bool) -> str | None:
    comments = api.comments(number)
    if not asked and is_ignored(api, comments):
        return None
    comment = _own(api, comments, VERDICT_MARKER)
    is_request = not asked and _may_ask(api.settings, thread, verdict)
    completed_at = api.issue(number).completed_at if fails_though_closed(thread, verdict) else None
    objection = not_fixed(verdict, completed_at)
    if not (comment or asked or is_request or objection or is_actionable(thread, verdict)):
        return None
    before = CommentState.read(comment.text if comment else "")
    text = render_request(verdict) if is_request else render(thread, verdict)
    body = _marked(before.after(verdict).marker(), f"{objection}\n\n{text}" if objection else text)
    if comment is None:
        comment = api.create_comment(number, body)
    elif comment.text.replace("\r\n", "\n").strip() != body:
        # Before the edit, which erases the only record that there is news.
        has_objected = before.fails_after(completed_at)
        if sentence := news(before, verdict, thread.is_open) or ("" if has_objected else objection):
            follow_up = f"{sentence} [Details]({comment.html_url})"
            _post_once(api, number, comments, f"change after {before.build}", follow_up)
        api.edit_comment(comment, body)
    _label(api, number, verdict)
    return comment.html_url


def _may_ask(settings: Settings, thread: Thread, verdict: Verdict) -> bool:
    """Only the reporter of a new issue is asked for what it lacks."""
    opened = thread.posts[0].created_at
    is_new = thread.is_open and opened is not None and datetime.now(UTC) - opened < NEW_FOR
    return settings.automation.ask and is_new and bool(verdict.asks) and not is_actionable(thread, verdict)


def post_once(settings: Settings, repo: str, number: int, marker: str, body: str) -> str:
    """Posts `body` unless the bot already posted under the name `marker`. Returns the comment's URL."""
    api = RepoApi(settings, repo)
    return _post_once(api, number, api.comments(number), marker, body).html_url


def is_actionable(thread: Thread, verdict: Verdict) -> bool:
    """Whether a comment that no one asked for would tell a maintainer something to do."""
    if not thread.is_open:
        return verdict.came_back
    claims = verdict.status in (Status.REPRODUCES, Status.FIXED, Status.CHANGED)
    return claims or verdict.has_problem


def fails_though_closed(thread: Thread, verdict: Verdict) -> bool:
    """That is worth a comment too, depending on how and when the issue was closed."""
    return not thread.is_open and verdict.status is Status.REPRODUCES


def _post_once(api: RepoApi, number: int, comments: list[Comment], name: str, body: str) -> Comment:
    words = " ".join(re.findall(r"\w[\w.:#/+-]*", name))
    marker = f"{MARKER}:once {words} -->"
    return _own(api, comments, marker) or api.create_comment(number, _marked(marker, body))


def _own(api: RepoApi, comments: list[Comment], marker: str) -> Comment | None:
    """Anyone can type a marker, so the author must match too.

    An installation's token is not told its own name. Then the first App that wrote the marker counts,
    which no person can pose as.

    GitHub can still carry out a request after its sender gave up and sent another. The copy is removed.
    """
    marked = [comment for comment in comments if comment.text.startswith(marker)]
    login = api.own_login() or next((comment.author for comment in marked if comment.by_app), "")
    own = [comment for comment in marked if login and comment.author.lower() == login.lower()]
    for copy in own[1:]:
        api.delete_comment(copy)
    return own[0] if own else None


def _marked(marker: str, body: str) -> str:
    marked = f"{marker}\n{body}".replace("\r\n", "\n").strip()
    if len(marked) > MAX_CHARACTERS:  # Cutting it could open a fence, and let quoted text out.
        raise InputError(f"The comment has {len(marked):,} characters, and GitHub takes {MAX_CHARACTERS:,}.")
    return marked


def _label(api: RepoApi, number: int, verdict: Verdict) -> None:
    labels = api.settings.github.labels
    if not labels:
        return
    fixed_with_problem = verdict.status is Status.FIXED and not verdict.closable
    wanted = "" if fixed_with_problem else labels.get(verdict.status, "")
    present = {label.lower() for label in api.labels(number)}
    for label in set(labels.values()) - {wanted}:
        if label.lower() in present:
            api.remove_label(number, label)
    if wanted and wanted.lower() not in present:
        api.add_label(number, wanted)
