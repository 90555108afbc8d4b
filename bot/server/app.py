"""Joins the routes."""

import logging

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bot import dashboard
from bot.config import Settings
from bot.jobs.queue import DATABASE_ERRORS, JobQueue
from bot.server.monitoring import Monitor
from bot.server.webhook import Webhook

log = logging.getLogger(__name__)


def create_app(settings: Settings, engine: Engine, queue: JobQueue, secret: str) -> Starlette:
    monitor = Monitor(settings, engine, queue)
    webhook = Webhook(settings, engine, queue, monitor, secret)
    return Starlette(
        routes=[
            Route("/webhook", webhook.receive, methods=["POST"]),
            Route("/healthz", monitor.health),
            Route("/metrics", monitor.metrics),
            *dashboard.routes(engine, settings),
        ],
        exception_handlers=dict.fromkeys(DATABASE_ERRORS, _unavailable),
    )


def _unavailable(request: Request, error: Exception) -> JSONResponse:
    log.error("The database failed: %s", getattr(error, "orig", error), extra={"path": request.url.path})
    return JSONResponse({"status": "the database cannot be reached"}, 503)
