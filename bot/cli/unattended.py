"""What `triage serve` and `triage worker` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from bot.config import Settings

ReposOption = Annotated[
    list[str] | None,
    typer.Option("--repo", help="A repository to watch; repeatable. Default: the settings."),
]
PostOption = Annotated[
    bool, typer.Option("--post", help="Write to GitHub. Without it, verdicts are only stored.")
]
DevicesOption = Annotated[
    list[str] | None,
    typer.Option("--device", help="Also take the jobs that maintainers ask this GPU for; repeatable."),
]


def unattended_settings(config: Path | None, repos: list[str] | None, post: bool) -> "Settings":
    """With the options laid over the file, and checked now rather than by the first job."""
    from msgspec.structs import replace

    from bot.config import load_settings
    from bot.github.api import RepoApi
    from bot.github.client import require_credentials
    from bot.workshop import translator

    settings = load_settings(config)
    written = repos or settings.automation.repos or filter(None, [settings.repo])
    names = tuple(RepoApi(settings, name.strip()).name for name in written)
    automation = replace(settings.automation, repos=names, post=post or settings.automation.post)
    if automation.post or settings.github.app_id:
        require_credentials(settings)
    if settings.rule_files:
        translator(settings)
    return replace(settings, automation=automation)
