"""`triage rerun`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import (
    ConfigOption,
    DeviceOption,
    JsonOption,
    LatestOption,
    OnlineOption,
    Reference,
    RepoOption,
)


def rerun(
    reference: Reference = "",
    as_json: JsonOption = False,
    post: Annotated[bool, typer.Option("--post", help="Post or update the comment on GitHub.")] = False,
    latest: LatestOption = "",
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Run every build, not only those the search needs.")
    ] = False,
    device: DeviceOption = "",
    online: OnlineOption = False,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write a folder that runs it on another machine.")
    ] = None,
    repo: RepoOption = "",
    config: ConfigOption = None,
) -> None:
    """Rerun a report on old and new builds, and say whether and when it was fixed."""
    from bot.cli import subjects, terminal
    from bot.comment import render
    from bot.config import load_settings
    from bot.markdown import printable
    from bot.pipeline import Options, Triager
    from db.engine import connect
    from reproducers.model import InputError, Reason

    settings = load_settings(config)
    subject = subjects.locate("rerun", reference, repo, settings)
    is_file = isinstance(subject, Path)
    if post and is_file:
        raise InputError("--post needs an issue or pull request on GitHub, not a file.")
    thread = subjects.read(subject, settings)
    engine = connect(settings.database_url)
    triager = Triager(settings, engine)
    with terminal.progress() as listener:
        options = Options(latest, sweep, device, online or not is_file, listener=listener)
        verdict = triager.triage(thread, options)
        if export:
            triager.export(thread, options, export)

    comment = None if verdict.reason is Reason.NO_BUG_REPORT and not post else render(thread, verdict)
    url = None
    if post:
        from bot.github.comments import publish

        url = publish(settings, engine, thread, verdict, asked=True)
    if as_json:
        terminal.print_json(verdict, comment, comment_url=url)
        return
    terminal.print_verdict(thread, verdict)
    if export:
        print(f"\nWrote {export}; its README says how to run it.")
    if url:
        print(f"\nThe comment is at {url}")
    elif comment and not is_file:
        print(f"\nThe comment that --post would leave:\n\n{printable(comment)}")
