"""The machine's own trouble, made for real in namespaces, as `triage doctor` words it."""

import os
import subprocess
import sys

from bot.remedies import explained


def doctor(setup, *unshared, **environment):
    """With no network, so every check that needs one ends at once."""
    command = ["unshare", "--map-root-user", "--net", *unshared, "sh", "-c", f'{setup} && exec "$@"', "-"]
    done = subprocess.run(
        [*command, sys.executable, "-m", "bot", "doctor"],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stderr
    return {line[8:24].strip(): line[24:] for line in done.stdout.splitlines() if line.startswith("FAILED")}


def test_no_network(tmp_path):
    failed = doctor(
        "true", TRIAGE_CACHE_DIR=str(tmp_path), GITHUB_TOKEN="a", TRIAGE_GITHUB_API_URL="http://127.0.0.1:9"
    )
    for check in ("iree builds", "mlir builds", "GitHub"):
        assert "There is no connection to" in failed[check] and "Check the network" in failed[check]


def test_a_read_only_home(tmp_path):
    home = {"XDG_CACHE_HOME": f"{tmp_path}/.cache", "TRIAGE_CACHE_DIR": ""}
    failed = doctor(f"mount -t tmpfs -o ro none {tmp_path}", "--mount", **home)
    for check in ("Vulkan", "mlir builds"):
        assert failed[check].endswith(
            "read-only file system. Set TRIAGE_CACHE_DIR to a folder that you can write to."
        )


def test_a_path_that_the_user_named_gets_no_hint():
    error = PermissionError(13, "Permission denied", "/srv/export")
    assert explained(error) == str(error)
