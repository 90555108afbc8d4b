"""How long an ordinary issue waits behind two from one account whose program never ends."""

import argparse
import tempfile
import time
from pathlib import Path

from tests.bot.chaos import NEVER
from tests.bot.deployment import Deployment, until
from tests.fakes.github import FakeGitHub

ROOT = Path(__file__).parent.parent
REPO = "iree-org/iree"


def file_issue(deployment, path, author):
    title, _, body = path.read_text().partition("\n")
    issue = deployment.github.add_issue(REPO, title.lstrip("# "), body, author)
    deployment.deliver("opened", issue)
    return issue


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ordinary", type=Path, default=ROOT / "examples/f16-convolution.md")
    parser.add_argument("--endless", type=int, default=2, help="0 gives the time with no one ahead.")
    parser.add_argument("--head-start", type=float, default=15, help="Seconds that the endless ones get.")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeGitHub() as github,
        Deployment(github, Path(folder), repos=[REPO], poll_seconds=NEVER) as deployment,
    ):
        github.repo(REPO)
        deployment.serve().wait_for("Worker started")
        deployment.settle()
        for _ in range(options.endless):
            file_issue(deployment, ROOT / "tests/inputs/endless-run.md", "eager")
        time.sleep(options.head_start)
        started = time.monotonic()
        ordinary = file_issue(deployment, options.ordinary, "patient")
        until(lambda: ordinary.comments, 1200)
        print(f"{options.ordinary.name} was answered after {time.monotonic() - started:.1f} s")
        print(f"Jobs at that moment: {deployment.jobs()}")


if __name__ == "__main__":
    main()
