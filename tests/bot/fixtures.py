"""The fake GitHub, and settings that lead to it."""

import os

import pytest
import yaml
from msgspec.structs import replace

from bot.config import load_settings
from tests.bot.deployment import REPO, settings_for
from tests.fakes.github import FakeGitHub


@pytest.fixture
def github(monkeypatch, private_environment):
    with FakeGitHub() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        fake.repo(REPO).roles.update(maintainer="maintain", triager="triage")
        yield fake


@pytest.fixture
def settings(github, monkeypatch, tmp_path_factory):
    """Also what a `triage` process started by the test reads."""
    path = tmp_path_factory.mktemp("settings") / "config.yaml"
    path.write_text(yaml.safe_dump(settings_for(github)))
    monkeypatch.setenv("TRIAGE_CONFIG", os.fspath(path))
    return load_settings()


@pytest.fixture
def app_settings(github, settings, tmp_path, monkeypatch):
    """They sign in as an App, with no token."""
    monkeypatch.delenv("GITHUB_TOKEN")
    github.register_app(tmp_path / "app.pem")
    return replace(settings, github=replace(settings.github, app_id=5, app_key_file=f"{tmp_path}/app.pem"))
