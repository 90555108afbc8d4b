"""`triage scan`."""

import logging
import re
from datetime import UTC, datetime
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from bot.cli import options
from bot.scan.model import Group, Row, Selection, State
lazy from bot.config import load_settings
lazy from bot.github.client import require_credentials
lazy from bot.github.rights import warn_of_missing_rights
lazy from bot.markdown import printable
lazy from bot.scan import table
lazy from bot.scan.folder import threads_in
lazy from bot.scan.mirror import Mirror, patiently
lazy from bot.scan.run import Scan
lazy from bot.triager import Options, Triager
lazy from db.engine import connect
lazy from db.pruning import prune
lazy from reproducers.model import REPO_NAME, InfrastructureError, InputError

DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("backlog", metavar="REPO-OR-FOLDER", type=click.Path())
@click.option("--label", multiple=True, help="Only issues with this label; repeatable.")
@click.option(
    "--state", type=click.Choice(State, case_sensitive=False), help="Default: open; for a folder, all."
)
@click.option("--since", type=DAY, help="Opened on this day or later.")
@click.option("--before", type=DAY, help="Opened before this day.")
@click.option("--post", is_flag=True, help="Comment where there is something to act on.")
@click.option("--again", is_flag=True, help="Triage unchanged issues too.")
@options.latest
@options.online
@options.as_json
@options.config
def scan(
    backlog: str,
    label: tuple[str, ...],
    state: State | None,
    since: datetime | None,
    before: datetime | None,
    post: bool,
    again: bool,
    latest: str,
    online: bool,
    as_json: bool,
    config: Path | None,
) -> None:
    """Triage a whole backlog, and list what is closable, failing, duplicated or short of a reproducer.

    REPO-OR-FOLDER is owner/name, or a folder of saved issues.
    """
    settings = load_settings(config)
    is_folder = bool(backlog) and Path(backlog).is_dir()
    if is_folder and post:
        raise InputError("--post needs a repository on GitHub, not a folder.")
    if Path(backlog).is_file():
        raise InputError(f"{backlog} is a file. `triage scan` takes a folder, and `triage rerun` a file.")
    days = [day and day.replace(tzinfo=UTC) for day in (since, before)]
    selection = Selection(state or (State.ALL if is_folder else State.OPEN), label, *days)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bot.scan").setLevel(logging.INFO)
    engine = connect(settings.database_url)
    run = Scan(
        Triager(settings, engine, Options(latest, online=online or not is_folder, will_post=post)),
        again,
        post,
    )
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.completed:,} issues"), TimeElapsedColumn()
    with table.Spool() as results:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            counter = progress.add_task("", total=None)

            def advance(row: Row) -> None:
                progress.advance(counter)
                if row.group is not Group.NO_BUG_REPORT:
                    console.out(printable(f"{row.key}: {row.status or row.detail}"), highlight=False)

            if is_folder:
                threads = threads_in(Path(backlog), selection)
            else:
                name = re.sub(r"^(https?://)?(www\.)?github\.com/|(\.git|/issues)?/?$", "", backlog.strip())
                if not REPO_NAME.fullmatch(name):
                    raise InputError(
                        f"`{backlog}` is neither a folder nor a repository such as iree-org/iree."
                    )
                if post:
                    require_credentials(settings)
                    warn_of_missing_rights(settings, name, will_post=True)
                mirror = Mirror(settings, engine, name, selection)
                patiently(mirror.update)
                threads = mirror.threads()
            run.run(threads, results, advance)
        if as_json:
            table.print_json(results, run.triaged)
        else:
            table.print_table(results)
        if run.triaged:
            prune(engine)
        if faults := results.counts[Group.FAULT]:
            raise InfrastructureError(
                f"{faults:,} of the issues met a fault. Scanning again retries only those."
            )
