"""`triage serve`."""

import logging
import os
import signal
import socket
import sys
from contextlib import nullcontext
from pathlib import Path

import click
lazy import uvicorn

from bot.cli import options
from bot.cli.unattended import unattended_options, unattended_settings
lazy from bot import logs
lazy from bot.jobs.queue import JobQueue
lazy from bot.server.app import create_app
lazy from bot.server.supervisor import supervised_worker
lazy from db.engine import connect
lazy from reproducers.model import InputError


@click.command()
@unattended_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option("--worker/--no-worker", default=True, help="Whether to run a worker too. It does by default.")
@options.config
def serve(
    repo: tuple[str, ...],
    post: bool,
    device: tuple[str, ...],
    host: str,
    port: int,
    worker: bool,
    config: Path | None,
) -> None:
    """Receive GitHub's webhooks and show the dashboard. Needs TRIAGE_WEBHOOK_SECRET."""
    secret = os.environ.get("TRIAGE_WEBHOOK_SECRET", "").strip()
    if not secret:
        raise InputError(
            "Set TRIAGE_WEBHOOK_SECRET to the webhook's secret. `openssl rand -hex 32` makes a new one."
        )

    settings = unattended_settings(config, repo, post)
    engine = connect(settings.database_url)
    logs.configure(settings)
    log, automation = logging.getLogger(__name__), settings.automation
    app = create_app(settings, engine, JobQueue(engine, wait_for_database=False), secret)
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    log.info("Listening", extra={"host": host, "port": listener.getsockname()[1]})
    if not automation.repos:
        log.warning("No repository is watched: give --repo, or set automation.repos")
    if not automation.post:
        log.warning("Nothing will be written to GitHub: give --post, or set automation.post")
    # Once it has shut down, uvicorn raises the signal again.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=10)
    )
    with supervised_worker(settings, list(device)) if worker else nullcontext():
        server.run([listener])
