"""`triage rerun`."""

from dataclasses import replace
from pathlib import Path

import click

from bot.cli import options
lazy from bot.cli import subjects, terminal
lazy from bot.comment import render
lazy from bot.config import load_settings
lazy from bot.github.comments import publish
lazy from bot.markdown import printable
lazy from bot.triager import Options, Triager
lazy from db.engine import connect
lazy from reproducers.model import InputError, Reason


@click.command(epilog=options.REF_HELP)
@options.subject
@options.as_json
@click.option("--post", is_flag=True, help="Post or update the comment on GitHub.")
@click.option(
    "--comment", "preview", is_flag=True, help="Print the comment's Markdown in place of the summary."
)
@options.latest
@click.option("--sweep", is_flag=True, help="Run every build, not only those that the search needs.")
@options.finding
@options.device
@options.online
@click.option("--export", type=options.FOLDER, help="Also write a folder that runs it on another machine.")
@options.config
def rerun(
    reference: str,
    repo: str,
    as_json: bool,
    post: bool,
    preview: bool,
    latest: str,
    sweep: bool,
    finding: bool,
    device: str,
    online: bool,
    export: Path | None,
    config: Path | None,
) -> None:
    """Rerun a report on old and new builds, and say whether and when it was fixed."""
    settings = load_settings(config)
    subject = subjects.locate("rerun", reference, repo, settings)
    is_file = isinstance(subject, Path)
    if post and is_file:
        raise InputError("--post needs an issue or pull request on GitHub, not a file.")
    if post and finding:
        raise InputError("A finding is never posted. `triage explain` writes the text of an issue for it.")
    thread = subjects.read(subject, settings)
    engine = connect(settings.database_url)
    with terminal.progress() as listener:
        wanted = Options(
            latest, sweep, device, online or not is_file, will_post=post, finding=finding, listener=listener
        )
        wanted = replace(wanted, on_witness=terminal.print_first_sight)
        triager = Triager(settings, engine, wanted)
        verdict = triager.triage(thread, wanted)
        if export:
            triager.export(thread, wanted, export)

    comment = None if verdict.reason is Reason.NO_BUG_REPORT and not post else render(thread, verdict)
    url = None
    if post:
        url = publish(settings, engine, thread, verdict, asked=True)
    if as_json:
        terminal.print_json(verdict, comment, comment_url=url)
        return
    if preview:
        print(printable(comment or ""), end="")
        return
    terminal.print_verdict(thread, verdict)
    if export:
        print(f"\nWrote {export}; its README says how to run it.")
    if url:
        print(f"\nThe comment is at {url}")
