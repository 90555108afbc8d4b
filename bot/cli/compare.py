"""`triage compare`."""

import itertools
import sys
from pathlib import Path

import click
lazy import msgspec

from bot.cli import options
lazy from bot import targets
lazy from bot.compare import backlog, rendering
lazy from bot.config import load_settings
lazy from bot.markdown import printable
lazy from bot.triager import Options, Triager
lazy from db.engine import connect
lazy from reproducers.compare.difference import Change
lazy from reproducers.model import InfrastructureError

SOMETHING_BROKE = 3


@click.command()
@click.argument("base", type=click.Path(readable=False))
@click.argument("new", type=click.Path(readable=False))
@options.as_json
@options.config
def compare(base: str, new: str, as_json: bool, config: Path | None) -> None:
    """Run every stored reproducer on two builds, and list what was fixed and what broke.

    BASE and NEW are each a version or a build folder. Exits 3 if something broke.
    """
    settings = load_settings(config)
    triager = Triager(settings, connect(settings.database_url), Options())
    done = itertools.count(1)

    def progress(entry: backlog.Entry, total: int) -> None:
        sys.stderr.write(printable(f"{next(done):,}/{total:,} {entry.key}: {entry.difference.change}\n"))

    comparison = backlog.compare(triager, *targets.pair(triager.services, base, new), progress=progress)
    if as_json:
        print(msgspec.json.encode(rendering.as_json(comparison)).decode())
    else:
        print(rendering.as_markdown(comparison), end="")
    if comparison.of(Change.BROKEN):
        click.get_current_context().exit(SOMETHING_BROKE)
    if faults := sum(entry.is_fault for entry in comparison.entries):
        raise InfrastructureError(f"{faults:,} of the issues met a fault, and were not compared.")
