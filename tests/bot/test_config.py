import re

import pytest
from msgspec.structs import replace

from bot.config import Settings, load_settings
from reproducers.model import InputError
from tests.conftest import ROOT

CLEAN = "repo: a/b\nlimits:\n  memory_mb: 512\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.delenv("TRIAGE_CACHE_DIR")
    monkeypatch.delenv("TRIAGE_DATABASE_URL")

    def read(content):
        (tmp_path / "config.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return replace(load_settings(tmp_path / "config.yaml"), read_from=Settings().read_from)

    return read


def test_the_sample_shows_every_default(load):
    sample = (ROOT / "config.yaml").read_text()
    assert load(sample) == Settings()
    uncommented = re.sub(
        r"(?m)^( *)# (?=[a-z_]+:| +-)", r"\1", re.sub(r"(?m)^# (cache_dir|database_url).*", "", sample)
    )
    assert load(uncommented) == Settings()
    sections = [Settings(), *(getattr(Settings(), name) for name in Settings.__struct_fields__)]
    names = {name for section in sections for name in getattr(section, "__struct_fields__", ())}
    assert {name for name in names if f"{name}:" not in sample} == {"read_from"}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "Repo: a/b\nLIMITS:\n  Memory-MB: '512'",
    ],
)
def test_files_as_people_save_them(load, saved):
    assert load(saved) == load(CLEAN) != Settings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("limits: {memroy_mb: 1}", "no setting `limits.memroy_mb`. Did you mean `memory_mb`"),
        ("stride: 0", "stride"),
        ("repo: a\nREPO: b", "set twice"),
        ("- a list", "name: value"),
        ("repo: [", "line 1"),
        ("builds: {local: [{toolchain: iree, version: 3.10, path: x}]}", "version"),
    ],
)
def test_a_mistake_is_named(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_default_settings_that_cannot_be_read_are_not_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "mlir-triage").symlink_to("mlir-triage")  # Unlike a permission, a loop also stops root.
    with pytest.raises(InputError, match=r"config\.yaml"):
        load_settings()
