"""`triage doctor`."""

import sys
from pathlib import Path

import click

from bot.cli import options
lazy from bot.cli.unattended import watching
lazy from bot.config import load_settings
lazy from bot.health import examine


@click.command()
@click.option("--repo", multiple=True, help="Check the rights on it; repeatable. Default: the settings.")
@options.config
def doctor(repo: tuple[str, ...], config: Path | None) -> None:
    """Check the sandbox, Vulkan, the registries, credentials and disk, and name each remedy."""
    has_failed = False
    for result in examine(watching(load_settings(config), repo)):
        print(f"{result.state:8}{result.name:16}{result.text}", flush=True)
        has_failed = has_failed or result.state == "FAILED"
    sys.exit(int(has_failed))
