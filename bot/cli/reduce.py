"""`triage reduce`."""

from pathlib import Path

import click

from bot.cli import options
lazy from bot.cli import subjects, terminal
lazy from bot.config import load_settings
lazy from bot.markdown import printable
lazy from bot.triager import Options, Triager
lazy from db.engine import connect


@click.command(epilog=options.REF_HELP, short_help="Shrink a report to a lit test.")
@options.subject
@options.seconds(120)
@click.option("-o", "--out", type=options.FILE, help="Write the test to this file.")
@options.finding
@options.latest
@options.device
@options.online
@options.config
def reduce(
    reference: str,
    repo: str,
    seconds: float,
    out: Path | None,
    finding: bool,
    latest: str,
    device: str,
    online: bool,
    config: Path | None,
) -> None:
    """Shrink a report's IR and flags while it fails the same way, and print a lit test."""
    if out and not out.parent.is_dir():
        raise click.BadParameter(f"There is no folder {out.parent}.", param_hint="--out")
    settings = load_settings(config)
    subject = subjects.locate("reduce", reference, repo, settings)
    thread = subjects.read(subject, settings)
    with terminal.progress() as listener:
        wanted = Options(
            latest,
            device=device,
            online=online or not isinstance(subject, Path),
            finding=finding,
            listener=listener,
        )
        test = Triager(settings, connect(settings.database_url), wanted).reduce(thread, wanted, seconds)
    if out:
        out.write_text(test, encoding="utf-8")
    else:
        print(printable(test), end="")
