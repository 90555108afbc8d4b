"""`triage worker`."""

import uuid
from pathlib import Path

import click

from bot.cli import options
from bot.cli.unattended import unattended_options, unattended_settings
lazy from bot.jobs.events import job_for_delivery
lazy from bot.jobs.model import Job, Refresh
lazy from bot.jobs.worker import Worker
lazy from reproducers.model import InputError


@click.command()
@unattended_options
@click.option("--once", is_flag=True, help="Poll, recheck and report once; end when no job is waiting.")
@click.option(
    "--event",
    type=(str, options.FILE),
    metavar="NAME FILE",
    help="First take this event, as GitHub Actions provides it.",
)
@click.option(
    "--issue",
    type=(click.IntRange(1, 10**9), str),
    metavar="NUMBER ACCOUNT",
    help="First look at this issue of the first repository, which that account changed.",
)
@options.config
def worker(
    repo: tuple[str, ...],
    post: bool,
    device: tuple[str, ...],
    once: bool,
    event: tuple[str, Path] | None,
    issue: tuple[int, str] | None,
    config: Path | None,
) -> None:
    """Carry out jobs, and poll GitHub for new ones. Needs no webhook."""
    settings = unattended_settings(config, repo, post)
    if not settings.automation.repos:
        raise InputError("Name a repository to watch: give --repo, or set automation.repos.")
    if event and not event[1].is_file():
        raise InputError(f"There is no event file {event[1]}.")
    process = Worker(settings, list(device))
    if event and (job := job_for_delivery(settings, process.context.engine, event[0], event[1].read_bytes())):
        process.context.submit(job)
    if issue:
        process.context.submit(Job(f"issue {uuid.uuid4()}", Refresh(settings.automation.repos[0], *issue)))
    process.run(once)
