"""A small disk that a test can fill. It is mounted in a namespace of its own, which needs no root."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg


class Disk:
    def __init__(self, shell, folder):
        self._shell, self.folder = shell, folder
        self.from_outside = f"/proc/{shell.pid}/root{folder}"
        # Put before a command, it lets that see the disk at `folder`.
        self.enter = ["nsenter", f"--target={shell.pid}", "--user", "--mount", "--preserve-credentials"]
        self.enter += ["env", f"--chdir={Path.cwd()}"]

    def do(self, command):
        print(f"{command}; echo $?", file=self._shell.stdin, flush=True)
        assert self._shell.stdout.readline() == "0\n"

    @contextmanager
    def full(self):
        self.do(f"! cat /dev/zero > {self.folder}/filler 2> /dev/null")
        yield
        self.do(f"rm {self.folder}/filler")


@contextmanager
def small_disk(megabytes, user=None):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = ["unshare", "--map-root-user", "--mount", "sh"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, user=user, cwd="/", **pipes) as shell,
    ):
        Path(folder).chmod(0o755)
        disk = Disk(shell, folder)
        disk.do(f"mount -t tmpfs -o size={megabytes}m,mode=700 none {folder}")
        yield disk


@contextmanager
def postgres_on_a_small_disk(server, megabytes):
    """Yields the disk, and the URL of a database whose tables are on it."""
    owner = Path(server, "data").stat().st_uid
    with (
        small_disk(megabytes, owner if owner != os.geteuid() else None) as disk,
        psycopg.connect(host=server, user="triage", dbname="postgres", autocommit=True) as connection,
    ):
        connection.execute(f"CREATE TABLESPACE small LOCATION '{disk.from_outside}'")
        connection.execute("CREATE DATABASE small TABLESPACE small")
        try:
            yield disk, f"postgresql://triage@/small?host={server}"
        finally:
            connection.execute("DROP DATABASE small WITH (FORCE)")
            connection.execute("DROP TABLESPACE small")
