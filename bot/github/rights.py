"""Finds the rights that the credentials lack, by reading only, so that they are named before a job fails."""

import logging
from collections.abc import Iterator

from bot.config import Settings
from bot.github.api import RepoApi
from bot.github.client import installation, is_signed_in, request
from bot.github.model import Repository
from bot.github.transport import Refused
from reproducers.model import InfrastructureError, InputError
from rules.toolchains import IREE

log = logging.getLogger(__name__)

NO_PUSH_ACCESS = (
    "GitHub does not tell these credentials who has triage rights on {repo}, so maintainers' commands, "
    "`/triage ignore` too, have no effect. Give the account write access, or sign in as an App."
)


def missing_rights(settings: Settings, repo: str, will_post: bool) -> list[str]:
    """One sentence with its remedy for each. Raises InfrastructureError if GitHub cannot be asked."""
    try:
        reply = request(settings, repo, "GET", f"/repos/{repo}")
    except Refused as refusal:
        remedy = "Install the App on it" if settings.github.app_id else "Give GITHUB_TOKEN access to it"
        return [f"{repo} cannot be read ({refusal.status}). {remedy}, or correct its name."]
    found = reply.parse(Repository)
    missing: list[str] = []
    if settings.github.app_id:
        missing += _of_app(installation(settings, repo).permissions, found, will_post)
    elif will_post and "x-oauth-scopes" in reply.headers:  # Only a classic token tells what it may do.
        needed = "repo" if found.private else "public_repo"
        if {needed, "repo"}.isdisjoint(reply.headers["x-oauth-scopes"].replace(",", " ").split()):
            missing.append(f"GITHUB_TOKEN cannot comment on {repo}. Give it the scope `{needed}`.")
    if is_signed_in(settings) and not RepoApi(settings, found.full_name).tells_roles():
        missing.append(NO_PUSH_ACCESS.format(repo=repo))
    return missing


def warn_of_missing_rights(settings: Settings, repo: str, will_post: bool) -> None:
    """Only warns, since the rest still works and rights can be granted without a restart."""
    try:
        for sentence in missing_rights(settings, repo, will_post):
            log.warning("%s", sentence)
    except (InfrastructureError, InputError) as error:
        log.warning("The rights on %s could not be checked: %s", repo, error)


def _of_app(granted: dict[str, str], repo: Repository, will_post: bool) -> Iterator[str]:
    needed = [("issues", "write", "comment") if will_post else ("issues", "read", "read issues")]
    if repo.full_name.lower() == IREE.repo:
        needed.append(("actions", "read", "bisect to one commit"))
    for name, level, purpose in needed:
        if granted.get(name) not in (level, "write"):
            yield f"The App cannot {purpose} on {repo.full_name}. Give it the permission `{name}: {level}`."
