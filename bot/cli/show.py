"""`triage show`."""

from pathlib import Path

import click

from bot.cli import options
lazy from bot.cli import subjects, terminal
lazy from bot.comment import render
lazy from bot.config import load_settings
lazy from bot.markdown import printable
lazy from db import verdicts, what_ifs
lazy from db.engine import connect
lazy from db.runs import StoredRuns
lazy from reproducers.export.shell import command_of, printed_ir
lazy from reproducers.model import InputError


@click.command(epilog=options.REF_HELP)
@options.subject
@options.as_json
@click.option("--log", metavar="BUILD", default="", help="Print the stored log of this build instead.")
@options.config
def show(reference: str, repo: str, as_json: bool, log: str, config: Path | None) -> None:
    """Print the stored verdict. Nothing is fetched or run."""
    settings = load_settings(config)
    subject = subjects.locate("show", reference, repo, settings)
    key = subjects.read(subject, settings).key if isinstance(subject, Path) else subject.key
    engine = connect(settings.database_url)
    stored = verdicts.load(engine, key) or what_ifs.load(engine, key)
    if stored is None:
        raise InputError(f"No verdict is stored for {key}. `triage rerun` makes one.")
    thread, verdict = stored
    if log:
        keys = {seen.build: seen.run_key for seen in verdict.timeline if seen.run_key}
        run = StoredRuns(engine).peek(keys.get(log, ""))
        if run is None:
            raise InputError(
                f"No log is stored for {log}. These builds were run: {', '.join(keys) or 'none'}."
            )
        command = f"$ {command_of(run)}\n" if command_of(run) else ""
        print(printable(f"{command}{run.stdout}{printed_ir(run)}{run.stderr}"))
    elif as_json:
        terminal.print_json(verdict, render(thread, verdict))
    else:
        terminal.print_verdict(thread, verdict)
