"""The worker inside `triage serve`.

It is a process of its own: a thread would hold the interpreter lock while the webhook waits.
"""

import logging
import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait

from bot.config import Settings
from bot.jobs.worker import Worker

log = logging.getLogger(__name__)

RESTART_SECONDS = 2
NICENESS = 5  # Compilers yield the cores to the webhook.


@contextmanager
def supervised_worker(settings: Settings, devices: Sequence[str]) -> Iterator[None]:
    """Restarts the worker when it dies. It stops when the block ends, or when this process is killed."""
    spawn = multiprocessing.get_context("spawn")
    lifeline, held_end = spawn.Pipe(duplex=False)

    def supervise() -> None:
        while True:
            process = spawn.Process(target=_work, args=(settings, devices, lifeline))
            process.start()
            process.join()
            if wait([lifeline], RESTART_SECONDS):
                return
            log.error("The worker ended, and is restarted", extra={"code": process.exitcode})

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        held_end.close()
        supervisor.join()


def _work(settings: Settings, devices: Sequence[str], lifeline: Connection) -> None:
    os.nice(NICENESS)
    worker = Worker(settings, devices)

    def stop_with_server() -> None:
        wait([lifeline])
        worker.stopping.set()

    threading.Thread(target=stop_with_server, daemon=True).start()
    worker.run()
