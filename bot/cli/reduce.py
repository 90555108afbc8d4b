"""`triage reduce`."""

from pathlib import Path

import click

from bot.cli import options


@click.command(epilog=options.REF_HELP)
@options.subject
@click.option(
    "--seconds",
    type=click.FloatRange(1),
    default=120,
    show_default=True,
    help="Stop shrinking after this long.",
)
@options.latest
@options.device
@options.online
@options.config
def reduce(
    reference: str, repo: str, seconds: float, latest: str, device: str, online: bool, config: Path | None
) -> None:
    """Shrink a report's IR and flags while it fails the same way, and print a lit test."""
    from bot.cli import subjects, terminal
    from bot.config import load_settings
    from bot.markdown import printable
    from bot.triager import Options, Triager
    from db.engine import connect

    settings = load_settings(config)
    subject = subjects.locate("reduce", reference, repo, settings)
    thread = subjects.read(subject, settings)
    with terminal.progress() as listener:
        wanted = Options(
            latest, device=device, online=online or not isinstance(subject, Path), listener=listener
        )
        test = Triager(settings, connect(settings.database_url), wanted).reduce(thread, wanted, seconds)
    print(printable(test), end="")
