"""A process that takes jobs from the queue, schedules the periodic ones, and relieves dead workers."""

import logging
import math
import os
import signal
import socket
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import NoReturn

import msgspec
from dbos import DBOS, DBOSPortableJSONSerializer

from bot import logs
from bot.config import APP, Settings
from bot.jobs import dispatch, queue
from bot.jobs.context import Context
from bot.jobs.model import (
    CONTROL_QUEUE,
    ISSUE_QUEUE,
    FindBuilds,
    Job,
    Poll,
    PublishReport,
    Task,
    device_queue,
)
from bot.triager import Options, Triager
from db import workers
from db.engine import connect

log = logging.getLogger(__name__)

CONTROL_SLOTS = 4
QUEUE_POLL_SECONDS = 0.5
HOUR = 3600
BEATS_PER_TIMEOUT = 6
MAX_INTERRUPTIONS = 30  # Past this, the job itself is what kills its workers.


class Worker:
    """One to a process, as DBOS is."""

    def __init__(self, settings: Settings, devices: Sequence[str] = ()) -> None:
        # Never reused: two processes with one id would run each other's jobs.
        self._id = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self._settings, self._devices = settings, list(devices)
        self._engine = connect(settings.database_url)
        logs.configure(settings)
        self._queue = queue.JobQueue(self._engine)
        triager = Triager(
            settings,
            self._engine,
            Options(online=True, will_post=settings.automation.post, is_unattended=True),
        )
        self.context = Context(settings, self._engine, triager, self._queue.submit)
        self._slots = {
            CONTROL_QUEUE: CONTROL_SLOTS,
            ISSUE_QUEUE: settings.automation.jobs_per_worker,
            **{device_queue(device): 1 for device in devices},
        }
        self._scheduled: dict[Task, int] = {}
        self._tidied_at = -math.inf
        self.stopping = threading.Event()

    def run(self, once: bool = False) -> NoReturn:
        """With `once`, does one round of the periodic jobs and ends when only delayed jobs are left."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stopping.set())
        workers.beat(self._engine, self._id, self._devices)
        threading.Thread(target=self._keep_beating, daemon=True).start()
        self._launch()
        log.info("Worker started", extra={"worker": self._id, "posts": self._settings.automation.post})
        if once:
            for task, _ in self._periodic():
                self._queue.submit(Job(f"once {uuid.uuid4()}", task))
        while not self.stopping.wait(0.2 if once else min(1, self._settings.automation.poll_seconds)):
            try:
                self._relieve_the_dead()
                if not once:
                    self._schedule()
                elif self._is_idle():
                    break
                self._tidy()
            except Exception:
                log.exception("Upkeep failed, and will be tried again")
        DBOS.destroy(workflow_completion_timeout_sec=2)
        workers.leave(self._engine, self._id)
        logging.shutdown()
        os._exit(0)  # Jobs still running now belong to the other workers.

    def _launch(self) -> None:
        DBOS(
            config={
                "name": APP,
                "system_database_url": self._queue.url,
                "application_version": queue.WORKFLOW_VERSION,
                "executor_id": self._id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )

        @DBOS.step(name="attempt")
        def attempt(encoded: str) -> None:
            dispatch.attempt(self.context, msgspec.json.decode(encoded, type=Job))

        @DBOS.workflow(name=queue.WORKFLOW, max_recovery_attempts=MAX_INTERRUPTIONS)
        def job(encoded: str) -> None:
            attempt(encoded)
            # DBOS would leave the slot idle until its next poll. It is free once this has returned.
            threading.Timer(0.02, self._wake).start()

        DBOS.listen_queues(list(self._slots))
        DBOS.launch()
        for name, slots in self._slots.items():
            DBOS.register_queue(
                name,
                worker_concurrency=slots,
                partition_concurrency=1,
                polling_interval_sec=QUEUE_POLL_SECONDS,
                on_conflict="always_update",
            )

    def _wake(self) -> None:
        if not self.stopping.is_set():
            for name in self._slots:
                DBOS.wake_queue(name)

    def _keep_beating(self) -> None:
        while not self.stopping.wait(self._settings.automation.worker_timeout_seconds / BEATS_PER_TIMEOUT):
            try:
                workers.beat(self._engine, self._id, self._devices)
            except Exception as error:
                log.warning("No heartbeat: %s", error)

    def _relieve_the_dead(self) -> None:
        busy = {job.executor_id for job in self._queue.jobs([queue.RUNNING]) if job.executor_id}
        alive = workers.alive(self._engine, self._settings.automation.worker_timeout_seconds)
        # A worker that cannot see its own beat, as after a database outage, cannot judge the others.
        if self._id in alive and (dead := sorted(busy - alive.keys())):
            taken = DBOS.recover_workflows(dead)
            log.warning("Took over from dead workers", extra={"workers": " ".join(dead), "jobs": len(taken)})

    def _periodic(self) -> Iterator[tuple[Task, float]]:
        automation = self._settings.automation
        for repo in automation.repos:
            yield Poll(repo), automation.poll_seconds
        yield FindBuilds(), automation.builds_seconds
        if self._settings.report.tracking_issue and automation.post:
            yield PublishReport(), HOUR

    def _schedule(self) -> None:
        """Every worker gives one period's job the same id, so it runs once."""
        for task, seconds in self._periodic():
            period = int(time.time() // seconds)
            if self._scheduled.get(task) != period:
                self._queue.submit(Job(f"{task!r} {period}", task))
                self._scheduled[task] = period

    def _tidy(self) -> None:
        if time.monotonic() - self._tidied_at > HOUR:
            self._tidied_at = time.monotonic()
            self._queue.tidy()

    def _is_idle(self) -> bool:
        return not any(
            job.queue_name in self._slots for job in self._queue.jobs([queue.WAITING, queue.RUNNING])
        )
