import pytest

from db.engine import connect
from reproducers.model import InfrastructureError, InputError
from tests.databases import new_postgres_database


def test_postgres_is_another_name_for_postgresql(postgres_server):
    engine = connect(new_postgres_database(postgres_server).replace("postgresql:", "postgres:"))
    assert engine.dialect.name == "postgresql"
    engine.dispose()


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    connect("sqlite:///~/t.db").dispose()
    assert (tmp_path / "home/t.db").exists()
    assert not (tmp_path / "~").exists()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:secret@localhost:port/name", "port is not a number"),
        ("postgresql://me:secret@localhost:99999/name", "from 1 to 65535"),
        ("sqlite:///:memory:", "cannot be in memory"),
        ("sqlite://", "cannot be in memory"),
        (":memory:", "sqlite:///FILE"),
        ("sqlite://t.db", "sqlite:///FILE"),
        ("mysql://localhost/name", "SQLite file or PostgreSQL"),
    ],
)
def test_a_url_that_cannot_work_is_explained(url, cause):
    with pytest.raises(InputError, match=cause) as raised:
        connect(url)
    assert "secret" not in str(raised.value)


def test_a_database_that_does_not_open_gets_a_cause_and_a_remedy(tmp_path):
    (tmp_path / "notes").write_text("This is no database. " * 100)
    for url, cause in (
        (f"postgresql://me:secret@/name?host={tmp_path}&password=secret", "No such file.*server is running"),
        (f"sqlite:///{tmp_path}/notes", "not a database.*a file that you can write"),
        (f"sqlite:///{tmp_path}/notes/data/t.db", "Not a directory.*a file that you can write"),
    ):
        with pytest.raises(InfrastructureError, match=cause) as raised:
            connect(url)
        assert "secret" not in str(raised.value)
