"""`POST /webhook`: checks the signature, stores the job and answers. It never calls GitHub."""

import hashlib
import hmac
import logging
import time
from dataclasses import dataclass
from urllib.parse import parse_qs

from sqlalchemy import Engine
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from bot.config import Settings
from bot.jobs.events import job_for_delivery
from bot.jobs.queue import DATABASE_ERRORS, JobQueue
from bot.server.monitoring import Monitor
from reproducers.model import InputError

log = logging.getLogger(__name__)

# The largest event that we act on holds three texts of at most 262,144 bytes, escaped.
MAX_BODY_BYTES = 5 << 20


def is_signed(secret: str, body: bytes, header: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    return hmac.compare_digest(expected.encode(), header.encode())


@dataclass(frozen=True)
class Webhook:
    settings: Settings
    engine: Engine
    queue: JobQueue
    monitor: Monitor
    secret: str

    async def receive(self, request: Request) -> JSONResponse:
        started = time.perf_counter()
        status, outcome = await self._answer(request)
        self.monitor.count_delivery(outcome, time.perf_counter() - started)
        delivery = request.headers.get("x-github-delivery", "")[:64]
        log.info("Delivery", extra={"delivery": delivery, "outcome": outcome})
        return JSONResponse({"outcome": outcome}, status)

    async def _answer(self, request: Request) -> tuple[int, str]:
        try:
            body = await _read(request)
        except ClientDisconnect:
            return 400, "malformed"
        if body is None:
            return 413, "too large"
        if not is_signed(self.secret, body, request.headers.get("x-hub-signature-256", "")):
            return 401, "wrong signature"
        if body.startswith(b"payload="):  # The default content type of a repository's webhook.
            body = parse_qs(body.decode(errors="replace")).get("payload", [""])[0].encode()
        return await run_in_threadpool(self._store, request.headers.get("x-github-event", ""), body)

    def _store(self, event: str, body: bytes) -> tuple[int, str]:
        try:
            job = job_for_delivery(self.settings, self.engine, event, body)
            if job is None:
                return 200, "ignored"
            self.queue.submit(job)
        except InputError as error:
            log.warning("%s", error)
            return 400, "malformed"
        except DATABASE_ERRORS as error:
            log.error("The job could not be stored, and is left to the poll: %s", error)
            return 503, "not stored"
        return 202, "queued"


async def _read(request: Request) -> bytes | None:
    """None as soon as it proves too large, whether or not it states its length."""
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            return None
    return bytes(body)
