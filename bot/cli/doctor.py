"""`triage doctor`."""

import typer

from bot.cli.common import ConfigOption


def doctor(config: ConfigOption = None) -> None:
    """Check the sandbox, Vulkan, the registries, credentials and disk, and name each remedy."""
    from bot.config import load_settings
    from bot.health import examine

    has_failed = False
    for result in examine(load_settings(config)):
        print(f"{result.state:8}{result.name:16}{result.text}", flush=True)
        has_failed = has_failed or result.state == "FAILED"
    raise typer.Exit(int(has_failed))
