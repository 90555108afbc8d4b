"""Runs a job in a process of its own.

When a worker dies, nothing tells which of its jobs killed it. Each is therefore run again this way,
and the one that kills its process then takes no other with it.
"""

import logging
import multiprocessing
import os
import threading
from multiprocessing.connection import Connection, wait

from msgspec.structs import replace

from bot.config import Settings
from bot.jobs import dispatch
from bot.jobs.context import Context, open_context
from bot.jobs.model import Job
from reproducers.model import InfrastructureError

log = logging.getLogger(__name__)


class ProcessDied(Exception):
    """Unlike an outage, this is not worth days of retries."""


def attempt(context: Context, job: Job) -> None:
    """Like `dispatch.attempt`. The job's retries run this way too."""
    job, spawn = replace(job, is_isolated=True), multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    with ours:
        process = spawn.Process(target=_attempt, args=(context.settings, job, theirs))
        with theirs:
            process.start()
        try:
            failure = ours.recv()
        except EOFError:
            failure = None
        process.join()
    if failure is None:
        died = ProcessDied(f"Its process died with code {process.exitcode}, perhaps for lack of memory.")
        dispatch.handle_failure(context, job, died)
    elif failure:
        raise InfrastructureError(failure)


def _attempt(settings: Settings, job: Job, worker: Connection) -> None:
    """Sends the reason for which the job was given up, or an empty text."""

    def end_with_worker() -> None:
        wait([worker])
        os._exit(1)

    threading.Thread(target=end_with_worker, daemon=True).start()
    context, _ = open_context(settings)
    log.info("Running apart", extra={"job": job.id, "pid": os.getpid()})
    try:
        dispatch.attempt(context, job)
    except InfrastructureError as error:
        worker.send(str(error))
    else:
        worker.send("")
    os._exit(0)  # A build that was fetched on a guess may still be installing.
