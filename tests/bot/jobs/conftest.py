import pytest

from db.engine import connect
from tests.bot.deployment import REPO, failing_report
from tests.bot.jobs.bench import Bench


@pytest.fixture
def bench(github, settings):
    return Bench(github, settings, connect(settings.database_url), latest="17.0.6")


@pytest.fixture
def issue(github):
    return github.add_issue(REPO, "[mlir] addi on i1", failing_report(), "reporter")
