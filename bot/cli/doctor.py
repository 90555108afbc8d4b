"""`triage doctor`."""

import sys
from pathlib import Path

import click

from bot.cli import options


@click.command()
@options.config
def doctor(config: Path | None) -> None:
    """Check the sandbox, Vulkan, the registries, credentials and disk, and name each remedy."""
    from bot.config import load_settings
    from bot.health import examine

    has_failed = False
    for result in examine(load_settings(config)):
        print(f"{result.state:8}{result.name:16}{result.text}", flush=True)
        has_failed = has_failed or result.state == "FAILED"
    sys.exit(int(has_failed))
