"""A process that takes jobs from the queue, schedules the periodic ones, and relieves dead workers."""

import contextvars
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
from dbos import DBOS, DBOSPortableJSONSerializer, WorkflowStatus
from sqlalchemy.exc import SQLAlchemyError

from bot.config import APP, Settings
from bot.github.rights import warn_of_missing_rights
from bot.jobs import dispatch, isolation, queue
from bot.jobs.context import open_context
from bot.jobs.model import (
    CONTROL_QUEUE,
    ISSUE_QUEUE,
    FindBuilds,
    FindRemoved,
    Job,
    Poll,
    Prune,
    PublishReport,
    Task,
    device_queue,
)
from db import workers

log = logging.getLogger(__name__)

CONTROL_SLOTS = 4
QUEUE_POLL_SECONDS = 0.5
HOUR = 3600
DAY = 24 * HOUR
STRANDED_SECONDS = 5  # Far longer than the queue takes to start a job, or to record its end.
BEATS_PER_TIMEOUT = 6
MAX_INTERRUPTIONS = 30  # For a job that brings down the whole machine, even from a process of its own.


class Worker:
    """One to a process, as DBOS is."""

    def __init__(self, settings: Settings, devices: Sequence[str] = ()) -> None:
        # Never reused: two processes with one id would run each other's jobs.
        self._id = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:8]}"
        self._settings, self._devices = settings, list(devices)
        self.context, self._queue = open_context(settings)
        self._engine = self.context.engine
        self._slots = {
            CONTROL_QUEUE: CONTROL_SLOTS,
            ISSUE_QUEUE: settings.automation.jobs_per_worker,
            **{device_queue(device): 1 for device in devices},
        }
        self._scheduled: dict[Task, int] = {}
        self._tidied_at = self._missed_beat_at = -math.inf
        self._running: list[str] = []  # The ids of the jobs that have a thread here.
        self._unattended_since: dict[str, float] = {}
        self.stopping = threading.Event()

    def run(self, once: bool = False) -> NoReturn:
        """With `once`, does one round of the periodic jobs and ends when no job is due within seconds."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stopping.set())
        workers.beat(self._engine, self._id, self._devices)
        threading.Thread(target=self._keep_beating, daemon=True).start()
        self._launch()
        automation = self._settings.automation
        for repo in automation.repos:
            warn_of_missing_rights(self._settings, repo, automation.post)
        log.info("Worker started", extra={"worker": self._id, "posts": automation.post})
        if once:
            for task, seconds in self._periodic():
                period = int(time.time() // DAY) if seconds == DAY else uuid.uuid4()
                self._queue.submit(Job(f"{task!r} {period}", task))
        while not self.stopping.wait(0.2 if once else min(1, automation.poll_seconds)):
            try:
                started = self._queue.jobs([queue.RUNNING])
                self._requeue_stranded(started)
                self._relieve_the_dead(started)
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
            job = msgspec.json.decode(encoded, type=Job)
            # Short jobs run no reproducer, and take far less time than starting a process does.
            excused = 2 if job.queue == CONTROL_QUEUE else 0
            is_suspect = job.is_isolated or self._queue.interruptions(str(DBOS.workflow_id)) > excused
            (isolation if is_suspect else dispatch).attempt(self.context, job)

        @DBOS.workflow(name=queue.WORKFLOW, max_recovery_attempts=MAX_INTERRUPTIONS)
        def job(encoded: str) -> None:
            self._running.append(workflow_id := str(DBOS.workflow_id))
            try:
                attempt(encoded)
            except SQLAlchemyError:  # The queue's own, so the job may not have run at all.
                again = msgspec.json.decode(encoded, type=Job).again(0)
                # In an empty context, since DBOS would make a step of it, and a step has to be recorded.
                contextvars.Context().run(self.context.submit, again)
            finally:
                self._running.remove(workflow_id)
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
                self._missed_beat_at = time.monotonic()
                log.warning("No heartbeat: %s", error)

    def _requeue_stranded(self, started: list[WorkflowStatus]) -> None:
        """A job whose end could not be recorded, as on a full disk, would count as running for ever."""
        now = time.monotonic()
        ours = [job for job in started if job.executor_id == self._id]
        unattended = {job.workflow_id: job for job in ours if job.workflow_id not in self._running}
        self._unattended_since = {name: self._unattended_since.get(name, now) for name in unattended}
        for name, job in unattended.items():
            if now - self._unattended_since[name] > STRANDED_SECONDS:
                self._queue.requeue(job)
                del self._unattended_since[name]
                log.warning("Put a stranded job back", extra={"job": name})

    def _relieve_the_dead(self, started: list[WorkflowStatus]) -> None:
        busy, alive = {job.executor_id for job in started if job.executor_id}, self.context.workers()
        # After a database outage, the other workers get the time to beat again.
        timeout = self._settings.automation.worker_timeout_seconds
        can_judge = self._id in alive and time.monotonic() - self._missed_beat_at > timeout
        if can_judge and (dead := sorted(busy - alive.keys())):
            taken = DBOS.recover_workflows(dead)
            log.warning("Took over from dead workers", extra={"workers": " ".join(dead), "jobs": len(taken)})

    def _periodic(self) -> Iterator[tuple[Task, float]]:
        automation = self._settings.automation
        for repo in automation.repos:
            yield Poll(repo), automation.poll_seconds
            yield FindRemoved(repo), DAY
        yield FindBuilds(), automation.builds_seconds
        yield Prune(), DAY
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
        soon = (time.time() + dispatch.TURN_SECONDS) * 1000
        jobs = self._queue.jobs([queue.WAITING, queue.RUNNING, queue.DELAYED])
        return not any(
            job.queue_name in self._slots and (job.delay_until_epoch_ms or 0) <= soon for job in jobs
        )
