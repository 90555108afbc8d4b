import pytest

from db.engine import connect
from tests.bot.deployment import REPO, failing_report
from tests.bot.fixtures import github, settings  # noqa: F401
from tests.bot.jobs.bench import Bench
from tests.databases import database_url, engine, postgres_server  # noqa: F401


@pytest.fixture
def bench(github, settings):  # noqa: F811
    return Bench(github, settings, connect(settings.database_url), latest="16.0.6")


@pytest.fixture
def issue(github):  # noqa: F811
    return github.add_issue(REPO, "[mlir] addi on i1", failing_report(), "reporter")
