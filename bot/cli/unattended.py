"""What `triage serve` and `triage worker` share."""

from collections.abc import Callable
from pathlib import Path

import click
lazy from msgspec.structs import replace

lazy from bot.config import Settings, load_settings
lazy from bot.github.api import RepoApi
lazy from bot.github.client import require_credentials
lazy from rules.translate import Translator


def unattended_options(command: Callable[..., None]) -> Callable[..., None]:
    repo = click.option(
        "--repo", multiple=True, help="A repository to watch; repeatable. Default: the settings."
    )
    post = click.option("--post", is_flag=True, help="Write to GitHub. Without it, verdicts are only stored.")
    device = click.option(
        "--device", multiple=True, help="Also take the jobs that maintainers ask this GPU for; repeatable."
    )
    return repo(post(device(command)))


def unattended_settings(config: Path | None, repos: tuple[str, ...], post: bool) -> Settings:
    """With the options laid over the file, and checked now rather than by the first job."""
    settings = watching(load_settings(config), repos)
    automation = replace(settings.automation, post=post or settings.automation.post)
    if automation.post or settings.github.app_id:
        require_credentials(settings)
    if settings.rule_files:
        Translator(settings.rule_paths)
    return replace(settings, automation=automation)


def watching(settings: Settings, repos: tuple[str, ...]) -> Settings:
    """With `automation.repos` taken from the options, else from that setting, else from `repo`."""
    written = repos or settings.automation.repos or filter(None, [settings.repo])
    names = tuple(RepoApi(settings, name.strip()).name for name in written)
    return replace(settings, automation=replace(settings.automation, repos=names))
