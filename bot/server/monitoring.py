"""`/healthz` and `/metrics`. Neither names a repository, an issue or a person."""

import time
from collections import Counter as Tally
from collections.abc import Iterator

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Engine
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from bot.config import Settings
from bot.jobs import queue
from db import space, workers

STATES = {
    queue.WAITING: "waiting",
    queue.DELAYED: "delayed",
    queue.RUNNING: "running",
    **dict.fromkeys(queue.FAILED, "failed"),
}


class Monitor(Collector):
    def __init__(self, settings: Settings, engine: Engine, jobs: queue.JobQueue) -> None:
        self._settings, self._engine, self._queue = settings, engine, jobs
        self._registry = CollectorRegistry()
        self._registry.register(self)
        self._deliveries = Counter("triage_deliveries", "Deliveries", ["outcome"], registry=self._registry)
        self._latency = Histogram("triage_webhook_seconds", "Time to answer", registry=self._registry)

    def count_delivery(self, outcome: str, seconds: float) -> None:
        self._deliveries.labels(outcome).inc()
        self._latency.observe(seconds)

    def health(self, _: Request) -> Response:
        """Healthy while deliveries can be stored, even with no worker to take them yet."""
        self._queue.jobs([queue.RUNNING], limit=1)
        if space.is_full(self._engine):
            return JSONResponse({"status": "the database's disk is full"}, 503)
        return JSONResponse({"status": "ok", "workers": self._workers()})

    def metrics(self, _: Request) -> Response:
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_LATEST)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        """From the database, so that the figures cover all workers."""
        jobs = self._queue.jobs(STATES)
        tally = Tally(STATES[job.status] for job in jobs)
        by_state = GaugeMetricFamily("triage_jobs", "Jobs that have not succeeded", labels=["state"])
        for state in dict.fromkeys(STATES.values()):
            by_state.add_metric([state], tally[state])
        yield by_state
        waiting = [job.created_at for job in jobs if job.status == queue.WAITING and job.created_at]
        age = time.time() - min(waiting) / 1000 if waiting else 0
        yield GaugeMetricFamily("triage_oldest_waiting_job_seconds", "Age of the oldest waiting job", age)
        yield GaugeMetricFamily("triage_workers", "Workers with a recent heartbeat", self._workers())

    def _workers(self) -> int:
        return len(workers.alive(self._engine, self._settings.automation.worker_timeout_seconds))
