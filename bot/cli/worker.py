"""`triage worker`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption
from bot.cli.unattended import DevicesOption, PostOption, ReposOption, unattended_settings


def worker(
    repo: ReposOption = None,
    post: PostOption = False,
    device: DevicesOption = None,
    once: Annotated[
        bool, typer.Option("--once", help="Poll, recheck and report once; end when no job is waiting.")
    ] = False,
    event: Annotated[
        tuple[str, Path] | None,
        typer.Option(metavar="NAME FILE", help="First take this event, as GitHub Actions provides it."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Carry out jobs, and poll GitHub for new ones. Needs no webhook."""
    from bot.jobs.events import job_for_delivery
    from bot.jobs.worker import Worker
    from reproducers.model import InputError

    settings = unattended_settings(config, repo, post)
    if not settings.automation.repos:
        raise InputError("Name a repository to watch: give --repo, or set automation.repos.")
    if event and not event[1].is_file():
        raise InputError(f"There is no event file {event[1]}.")
    process = Worker(settings, device or [])
    if event and (job := job_for_delivery(settings, process.context.engine, event[0], event[1].read_bytes())):
        process.context.submit(job)
    process.run(once)
