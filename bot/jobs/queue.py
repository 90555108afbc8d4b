"""The durable queue: DBOS, in a second SQLite file or in the `dbos` schema of PostgreSQL."""

import logging
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime, timedelta

import msgspec
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from dbos import error as dbos_error
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from bot.config import APP
from bot.jobs.model import Job
from db.locks import exclusive

log = logging.getLogger(__name__)

WORKFLOW = "job"
# DBOS would derive this from the source, and strand the jobs in flight at each upgrade.
# The workflow is one step that takes JSON, so it never has to change.
WORKFLOW_VERSION = "1"
KEEP_FINISHED = timedelta(days=7)  # GitHub can be asked to deliver again for 3 days.

WAITING, DELAYED, RUNNING = "ENQUEUED", "DELAYED", "PENDING"
FAILED = ("ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED")
DATABASE_ERRORS = (SQLAlchemyError, dbos_error.DBOSException)
PAUSE_SECONDS = 2


def job_of(status: WorkflowStatus) -> Job:
    """The job in a row that was listed with its input."""
    assert status.input is not None
    return msgspec.json.decode(status.input["args"][0], type=Job)


class JobQueue:
    def __init__(self, engine: Engine, wait_for_database: bool = True) -> None:
        """A worker waits for a database that is down. The webhook must answer instead."""
        url = engine.url
        with exclusive(engine, 0):
            if engine.dialect.name == "sqlite":
                # Apart from the results, so that storing a large log never delays the webhook.
                url = url.set(database=f"{url.database}.jobs")
                with closing(sqlite3.connect(str(url.database))) as connection:
                    connection.execute("PRAGMA journal_mode=WAL")
            self.url = url.render_as_string(hide_password=False)
            DBOS.migrate(self.url)
        self._client = DBOSClient(
            system_database_url=self.url,
            serializer=DBOSPortableJSONSerializer(),  # The default is pickle.
            application_name=APP,
            retry_connection_errors=wait_for_database,
        )

    def submit(self, job: Job) -> None:
        """Returns once the job is on disk."""
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "app_version": WORKFLOW_VERSION,
            "workflow_id": f"{job.id} round {job.round}" if job.round else job.id,
            "queue_name": job.queue,
            "queue_partition_key": job.partition,
        }
        if job.delay_seconds:
            options["delay_seconds"] = job.delay_seconds
        self._client.enqueue(options, msgspec.json.encode(job).decode())

    def submit_patiently(self, job: Job) -> None:
        """Outlasts a full disk. A running job has nowhere else to keep its retry."""
        while True:
            try:
                return self.submit(job)
            except SQLAlchemyError as error:
                log.warning("A job cannot be stored yet: %s", getattr(error, "orig", error))
                time.sleep(PAUSE_SECONDS)

    def requeue(self, job: WorkflowStatus) -> None:
        """Does nothing to a job that has finished since it was listed."""
        self._client.resume_workflow(
            job.workflow_id, queue_name=job.queue_name, queue_partition_key=job.queue_partition_key
        )

    def interruptions(self, workflow_id: str) -> int:
        """How often a running job was started before, by a worker that died."""
        [job] = self._client.list_workflows(workflow_ids=[workflow_id], load_input=False, load_output=False)
        return (job.recovery_attempts or 1) - 1

    def jobs(self, states: Iterable[str], limit: int | None = None) -> list[WorkflowStatus]:
        """Oldest first."""
        return self._client.list_workflows(
            status=list(states), limit=limit, load_input=False, load_output=False
        )

    def failed(self, limit: int) -> list[WorkflowStatus]:
        """The newest, with their inputs and errors."""
        return self._client.list_workflows(status=list(FAILED), limit=limit, sort_desc=True)

    def tidy(self) -> None:
        cutoff = (datetime.now(UTC) - KEEP_FINISHED).isoformat()
        while old := self._client.list_workflows(
            status=["SUCCESS", *FAILED], end_time=cutoff, limit=200, load_input=False, load_output=False
        ):
            self._client.delete_workflows([job.workflow_id for job in old])

    def close(self) -> None:
        self._client.destroy()
