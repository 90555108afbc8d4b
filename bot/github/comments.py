"""Writes to an issue. Every function here can be repeated, or interrupted and repeated."""

import re

from sqlalchemy import Engine

from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.commands import is_ignored
from bot.github.model import MARKER, Comment
from bot.github.standing import VERDICT_MARKER, Standing, news
from db.checks import mark_commented
from db.locks import exclusive
from reproducers.model import InputError, Status, Thread, Verdict

MAX_CHARACTERS = 65_536


def publish(settings: Settings, engine: Engine, thread: Thread, verdict: Verdict, asked: bool) -> str | None:
    """Brings the issue's one comment up to date. Returns its URL, or None if the bot stays silent."""
    from bot.comment import render

    if not thread.repo or not thread.number:
        raise InputError("Only a GitHub issue or pull request can be commented on.")
    api, number = RepoApi(settings, thread.repo), thread.number
    # The lock leaves out the repository's name, which can change while it is held.
    with exclusive(engine, number):
        comments = api.comments(number)
        if not asked and is_ignored(api, comments):
            return None
        comment = _own(api, comments, VERDICT_MARKER)
        if not (comment or asked or is_actionable(thread, verdict)):
            return None
        before = Standing.read(comment.text if comment else "")
        body = _marked(before.after(verdict).marker(), render(thread, verdict))
        if comment is None:
            comment = api.create_comment(number, body)
        elif comment.text.replace("\r\n", "\n").strip() != body:
            # Before the edit, which erases the only record that there is news.
            if sentence := news(before, verdict, thread.is_open):
                follow_up = f"{sentence} [Details]({comment.html_url})"
                _post_once(api, number, comments, f"change after {before.build}", follow_up)
            api.edit_comment(comment, body)
        _label(api, number, verdict)
    mark_commented(engine, thread.key)
    return comment.html_url


def post_once(settings: Settings, repo: str, number: int, marker: str, body: str) -> str:
    """Posts `body` unless the bot already posted under the name `marker`. Returns the comment's URL."""
    api = RepoApi(settings, repo)
    return _post_once(api, number, api.comments(number), marker, body).html_url


def is_actionable(thread: Thread, verdict: Verdict) -> bool:
    """Whether a comment that no one asked for would tell a maintainer something to do."""
    if not thread.is_open:
        return verdict.came_back
    claims = verdict.status in (Status.REPRODUCES, Status.FIXED, Status.CHANGED)
    return claims or any(finding.is_problem for finding in verdict.findings)


def _post_once(api: RepoApi, number: int, comments: list[Comment], name: str, body: str) -> Comment:
    words = " ".join(re.findall(r"\w[\w.:#/+-]*", name))
    marker = f"{MARKER}:once {words} -->"
    return _own(api, comments, marker) or api.create_comment(number, _marked(marker, body))


def _own(api: RepoApi, comments: list[Comment], marker: str) -> Comment | None:
    """Anyone can type a marker, so the author must match too.

    GitHub can still carry out a request after its sender gave up and sent another. The copy is removed.
    """
    login = api.own_login().lower()
    own = [c for c in comments if c.text.startswith(marker) and c.author.lower() == login]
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
