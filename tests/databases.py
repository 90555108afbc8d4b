"""Fixtures with real databases."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest

from db.engine import connect
from tests.programs import program

DEBIAN_PROGRAMS = Path("/usr/lib/postgresql")

_SERVER = pytest.StashKey()
_numbers = itertools.count()


@contextmanager
def running_postgres():
    """Yields the folder of its socket. It opens no port."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        initdb = max(DEBIAN_PROGRAMS.glob("*/bin/initdb"), default=None) or stack.enter_context(
            program("initdb", "postgresql", Path(folder))  # Not in root's cache, which `nobody` cannot read.
        )

        def run(name, *args):
            command = [initdb.resolve().with_name(name), "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=triage", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off")
        stack.callback(run, "pg_ctl", "stop", "--mode=immediate")
        yield folder


def new_postgres_database(folder):
    name = f"test{next(_numbers)}"
    with psycopg.connect(host=folder, user="triage", dbname="postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"postgresql://triage@/{name}?host={folder}"


@pytest.fixture(scope="session")
def postgres_server(request):
    """Each module that imports this gets a fixture of its own, but they share one server."""
    if _SERVER not in request.config.stash:
        stack = ExitStack()
        request.config.stash[_SERVER] = stack.enter_context(running_postgres())
        request.config.add_cleanup(stack.close)
    return request.config.stash[_SERVER]


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """Of an empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/triage.db"
    return new_postgres_database(request.getfixturevalue("postgres_server"))


@pytest.fixture
def engine(database_url):
    connected = connect(database_url)
    yield connected
    connected.dispose()
