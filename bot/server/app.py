"""Joins the routes."""

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.routing import Route

from bot import dashboard
from bot.config import Settings
from bot.jobs.queue import JobQueue
from bot.server.monitoring import Monitor
from bot.server.webhook import Webhook


def create_app(settings: Settings, engine: Engine, queue: JobQueue, secret: str) -> Starlette:
    monitor = Monitor(settings, engine, queue)
    webhook = Webhook(settings, engine, queue, monitor, secret)
    return Starlette(
        routes=[
            Route("/webhook", webhook.receive, methods=["POST"]),
            Route("/healthz", monitor.health),
            Route("/metrics", monitor.metrics),
            *dashboard.routes(engine, settings),
        ]
    )
