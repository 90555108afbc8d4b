"""`triage reduce`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption, DeviceOption, LatestOption, OnlineOption, Reference, RepoOption


def reduce(
    reference: Reference = "",
    seconds: Annotated[float, typer.Option(min=1, help="Stop shrinking after this long.")] = 120,
    latest: LatestOption = "",
    device: DeviceOption = "",
    online: OnlineOption = False,
    repo: RepoOption = "",
    config: ConfigOption = None,
) -> None:
    """Shrink a report's IR and flags while it fails the same way, and print a lit test."""
    from bot.cli import subjects, terminal
    from bot.config import load_settings
    from bot.markdown import printable
    from bot.pipeline import Options, Triager
    from db.engine import connect

    settings = load_settings(config)
    subject = subjects.locate("reduce", reference, repo, settings)
    thread = subjects.read(subject, settings)
    triager = Triager(settings, connect(settings.database_url))
    with terminal.progress() as listener:
        options = Options(
            latest, device=device, online=online or not isinstance(subject, Path), listener=listener
        )
        test = triager.reduce(thread, options, seconds)
    print(printable(test), end="")
