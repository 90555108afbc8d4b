"""Fixtures with real builds. They come from the registries once, into the usual cache."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from bot.config import Settings
from bot.services import Services
from db.engine import connect
from db.runs import StoredRuns
from reproducers.builds import history

pytest_plugins = ["tests.databases", "tests.bot.fixtures"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests/cases"
CACHE_DIR = os.environ.get("TRIAGE_CACHE_DIR") or Settings().cache_dir


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    """No test sees the user's token, settings or database."""
    for name in ("GITHUB_TOKEN", "TRIAGE_CONFIG", "TRIAGE_GITHUB_API_URL", "TRIAGE_WEBHOOK_SECRET"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    monkeypatch.setenv("TRIAGE_CACHE_DIR", CACHE_DIR)
    monkeypatch.setenv("TRIAGE_DATABASE_URL", f"sqlite:///{folder}/triage.db")


@pytest.fixture(scope="session")
def services(tmp_path_factory):
    engine = connect(f"sqlite:///{tmp_path_factory.mktemp('runs')}/triage.db")
    return Services(Settings(cache_dir=CACHE_DIR), StoredRuns(engine))


@pytest.fixture(scope="session")
def iree(services):
    with services.session("iree") as session:
        yield session


@pytest.fixture(scope="session")
def mlir(services):
    with services.session("mlir") as session:
        yield session


@pytest.fixture(scope="session")
def build(request):
    """build("iree", "3.14.0") is that release; run a tool of it with `iree.runner.run(build, Job(...))`."""
    return lambda toolchain, name: history.named(request.getfixturevalue(toolchain).source.releases, name)


@pytest.fixture
def triage():
    """Runs the command as a user does. With --json, the parsed object is in `.json`."""

    def run(*args, code=0, **options):
        command = [sys.executable, "-m", "bot", *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in args and not code else None
        return done

    return run
