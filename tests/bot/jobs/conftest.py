import pytest

from db.engine import connect
from reproducers.builds.sources.mlir import MlirBuilds
from rules.model import version_key
from tests.bot.deployment import REPO, failing_report
from tests.bot.jobs.bench import Bench


@pytest.fixture
def bench(github, settings):
    return Bench(github, settings, connect(settings.database_url), latest="17.0.6")


@pytest.fixture
def issue(github):
    return github.add_issue(REPO, "[mlir] addi on i1", failing_report(), "reporter")


@pytest.fixture(autouse=True)
def releases_so_far(monkeypatch):
    listed = MlirBuilds._list

    def released(source):
        return [b for b in listed(source) if version_key(b.version) <= version_key(Bench.newest_mlir or "99")]

    monkeypatch.setattr(MlirBuilds, "_list", released)
