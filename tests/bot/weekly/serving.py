"""The dashboard on a loopback port, and a headless Chromium to read it with."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager

import uvicorn
from playwright.sync_api import sync_playwright
from starlette.applications import Starlette

from bot.config import Settings
from bot.dashboard import routes

OFFLINE = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
)


@contextmanager
def served(engine):
    settings = Settings(database_url=engine.url.render_as_string(hide_password=False))
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes(engine, settings)), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        running = threading.Thread(target=server.run, args=([listener],), daemon=True)
        running.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            running.join()


def find_chromium():
    names = (os.environ.get("TRIAGE_TEST_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        # Chromium refuses to start as root with its sandbox on.
        yield playwright.chromium.launch(
            executable_path=find_chromium(), args=OFFLINE, chromium_sandbox=os.geteuid() != 0
        )
