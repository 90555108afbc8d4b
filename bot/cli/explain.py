"""`triage explain`."""

from pathlib import Path

import click

from bot.cli import options
lazy from bot.cli import subjects, terminal
lazy from bot.comment.explanation import render_explanation, render_issue
lazy from bot.config import load_settings
lazy from bot.triager import Options, Triager
lazy from db.engine import connect


@click.command(
    epilog=options.REF_HELP, short_help="Say where and why a report fails, and what works instead."
)
@options.subject
@options.as_json
@options.seconds(300)
@click.option(
    "--reported", is_flag=True, help="Explain the reported failure, even if a later problem was found."
)
@options.latest
@options.device
@options.online
@options.config
def explain(
    reference: str,
    repo: str,
    as_json: bool,
    seconds: float,
    reported: bool,
    latest: str,
    device: str,
    online: bool,
    config: Path | None,
) -> None:
    """Name the op, dispatch, pass and layer at which a report fails, and workarounds that were seen to work.

    It explains the live failure, or else a problem that the latest build has, or else the fixed failure.
    """
    settings = load_settings(config)
    subject = subjects.locate("explain", reference, repo, settings)
    thread = subjects.read(subject, settings)
    with terminal.progress() as listener:
        wanted = Options(
            latest, device=device, online=online or not isinstance(subject, Path), listener=listener
        )
        found = Triager(settings, connect(settings.database_url), wanted).explain(
            thread, wanted, seconds, reported
        )
    issue = render_issue(thread, found) if found.finding else None
    if not as_json:
        terminal.print_explanation(found, issue)
        return
    comment = render_explanation(thread, found)
    terminal.print_fields(found, finding=found.finding is not None, issue=issue, comment=comment)
