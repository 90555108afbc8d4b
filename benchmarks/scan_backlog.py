"""Requests, memory and time of `triage scan` on a generated backlog, and of further scans."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from tests.bot.deployment import REPO, settings_for
from tests.bot.scan.backlog import fill
from tests.fakes.github import FakeGitHub

# A child's `ru_maxrss` starts from its parent's size, and the fake makes this process large.
WITH_PEAK = """
import atexit, re, sys
from bot.cli.main import main
peak = lambda: re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
atexit.register(lambda: print(peak(), file=sys.stderr))
main()
"""


def scan(name, github, folder):
    config = folder / "config.yaml"
    config.write_text(yaml.safe_dump(settings_for(github)))
    environment = os.environ | github.environment | {"TRIAGE_DATABASE_URL": f"sqlite:///{folder}/triage.db"}
    github.requests.clear()
    started = time.monotonic()
    command = [sys.executable, "-c", WITH_PEAK, "scan", REPO, "--json", "--config", config]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    result, requests = json.loads(done.stdout), sum(path.startswith("/repos/") for _, path in github.requests)
    print(
        f"  {name}: {requests} requests, {result['triaged']} of {len(result['issues'])} issues triaged,"
        f" peak memory {int(done.stderr.split()[-1]) / 1024:.0f} MB, {time.monotonic() - started:.0f} s",
        flush=True,
    )


def measure(issues):
    with tempfile.TemporaryDirectory() as folder, FakeGitHub() as github:
        items = fill(github, issues)
        print(f"{issues} issues; {items} items with comments and pull requests")
        scan("first scan", github, Path(folder))
        scan("nothing changed", github, Path(folder))
        changed = [issue for issue in github.repo(REPO).issues.values() if issue.patch is None][1:21]
        for issue in changed[:10]:
            issue.change(body=f"{issue.body} Edited.")
        for issue in changed[10:]:
            github.add_comment(issue, "Any news?")
        scan("20 changed", github, Path(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1000, 10_000])
    for size in parser.parse_args().sizes:
        measure(size)


if __name__ == "__main__":
    main()
