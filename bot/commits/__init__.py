"""The suspects of a range, from a cached clone or else from GitHub's API."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from bot.commits.clone import Clone, GitError
from bot.config import Settings
from reproducers.model import (
    REPO_NAME,
    Command,
    Edge,
    InfrastructureError,
    InputError,
    Signature,
    Suspect,
    Thread,
)
from reproducers.suspects import ranking
from reproducers.suspects.clues import gather, phrases
from rules.toolchains import TOOLCHAINS
lazy from bot.commits.api import ranked_through_api

log = logging.getLogger(__name__)

TOO_LARGE_TO_CLONE = {each.repo for each in TOOLCHAINS.values() if each.is_too_large_to_clone}


def suspects(
    settings: Settings,
    edge: Edge,
    thread: Thread,
    signature: Signature | None,
    ir: str,
    commands: Sequence[Command],
) -> tuple[Suspect, ...]:
    """Likeliest first. Empty when the history cannot be had: a verdict stands without suspects."""
    is_named = REPO_NAME.fullmatch(edge.repo)
    if not is_named or not all(re.fullmatch(r"\w[\w.-]*", revision) for revision in edge.commits):
        return ()
    clues = gather(edge.repo, thread, signature, ir, commands)
    is_fix = edge.name == "fixed"
    if edge.repo.lower() not in TOO_LARGE_TO_CLONE:
        try:
            clone = Clone(Path(settings.cache_dir, "history", edge.repo.lower()))
            older, newer = clone.fetch(clone_url(settings.github.api_url, edge.repo), edge.commits)
            emitters = clone.emitters(
                older if is_fix else newer, phrases(signature.message) if signature else ()
            )
            return ranking.suspects(ranking.rank(clone.commits((older, newer)), clues, emitters, is_fix))
        except (GitError, OSError) as error:
            log.info("No clone of %s: %s", edge.repo, error)
    try:
        return ranking.suspects(ranked_through_api(settings, edge, clues, is_fix))
    except (InfrastructureError, InputError) as error:
        log.warning("No suspects, since the history of %s is out of reach: %s", edge.repo, error)
        return ()


def clone_url(api_url: str, repo: str) -> str:
    """GitHub serves git beside its API: on the host without `api.`, or above `/api/v3`."""
    api = urlsplit(api_url)
    return f"{api.scheme}://{api.netloc.removeprefix('api.')}/{repo}.git"
