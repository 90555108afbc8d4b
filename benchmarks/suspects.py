"""Where the fixing commit of real IREE bugs ranks among the commits of its release.

python -m benchmarks.suspects GIT_DIR REPORTS [LIST]

GIT_DIR is a bare clone of IREE. REPORTS holds NUMBER.json for each issue of LIST (by default
`fixes.txt` here), from `gh issue view NUMBER --json title,body,createdAt`. The ranking sees neither
the fixing commit's tests nor the issue's number, nor any line of a message that cites an issue or
that the report also holds.
"""

import json
import re
import sys
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

from bot.commits.clone import Clone
from reproducers.model import Command, Post, Thread
from reproducers.suspects.clues import gather, phrases
from reproducers.suspects.commit import Commit
from reproducers.suspects.ranking import SHOWN, rank
from rules.signatures import classify

CITATION = r"(?im)^.*(?:/issues/|(?:fix\w*|close[sd]?|resolves?|issue):? +#)\d+.*$"


def read_report(path: Path) -> Thread:
    saved = json.loads(path.read_text())
    created = datetime.fromisoformat(saved["createdAt"]) if "createdAt" in saved else None
    return Thread(saved["title"], (Post(saved["body"], created_at=created),))


def typed_commands(text: str) -> list[Command]:
    tool = "iree-opt" if "iree-opt " in text else "iree-compile"
    return [Command(tool, tuple(re.findall(r"--(?:iree-[\w=,-]+|pass-pipeline=.*)", text)))]


def hidden(commit: Commit, fix: str, report: str) -> Commit:
    commit = replace(commit, body=re.sub(CITATION, "", commit.body))
    if not commit.sha.startswith(fix):
        return commit
    body = "\n".join(line for line in commit.body.splitlines() if line.strip() not in report)
    return replace(
        commit, body=body, changes=tuple(change for change in commit.changes if not change.is_test)
    )


def main(git_dir: str, reports: str, listing: str = str(Path(__file__).with_name("fixes.txt"))) -> None:
    clone = Clone(Path(git_dir))
    commits_of = cache(clone.commits)
    places: dict[str, list[int]] = {"all evidence": [], "no dates": [], "no dates or titles": []}
    for line in Path(listing).read_text().splitlines():
        if line.startswith("#"):
            continue
        issue, fix, older, newer, releases = line.split()
        thread = read_report(Path(reports, f"{issue}.json"))
        text = thread.posts[0].body
        signature = classify(text)
        commands = typed_commands(text)
        commits = [hidden(commit, fix, text) for commit in commits_of((older, newer))]
        emitters = clone.emitters(older, phrases(signature.message) if signature else ())
        undated = replace(thread, posts=(Post(text),))
        for variant, seen in zip(places, (thread, undated, replace(undated, title="")), strict=True):
            ranked = rank(commits, gather("iree-org/iree", seen, signature, text, commands), emitters, True)
            shown = [entry.commit.sha[: len(fix)] for entry in ranked if entry.evidence]
            places[variant].append(shown.index(fix) + 1 if fix in shown else len(commits))
        place = places["all evidence"][-1]
        print(f"{issue} {fix} {releases}: {place if place < len(commits) else 'unranked'} of {len(commits)}")
    for variant, found in places.items():
        top = sum(place <= SHOWN for place in found)
        print(f"{variant}: top five {top} of {len(found)} ({top / len(found):.0%}), first {found.count(1)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
