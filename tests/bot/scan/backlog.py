"""A generated backlog: mostly questions, some pull requests, and now and then a real reproducer."""

import random
from datetime import UTC, datetime, timedelta

from tests.bot.deployment import REPO, failing_report

START = datetime(2025, 1, 1, tzinfo=UTC)


def fill(github, issues, reproducer_every=250):
    """Returns how many items the two listings hold."""
    chance = random.Random(1)
    for index in range(issues):
        at = START + timedelta(minutes=10 * index)
        question = f"How would I add a pass of my own, number {index}? " + "I have read the tutorial. " * 40
        body = failing_report() if index % reproducer_every == 0 else question
        issue = github.add_issue(REPO, f"[mlir] Issue {index}", body, at=at, labels=["mlir"])
        for reply in range(chance.choice([0, 0, 1, 2, 4])):
            github.add_comment(
                issue,
                f"Reply {reply}. " * 20,
                at=at + timedelta(hours=chance.randrange(1, 200), days=9 * reply),
            )
        if index % 10 == 0:
            github.add_issue(REPO, "A change", "See the diff.", at=at, patch="")
    return len(github.repo(REPO).issues) + len(github.comments_by_id)
