"""Where the fixing commit ranks in a six-month range, when only the commits of likely files are asked for.

    python -m benchmarks.path_suspects GIT_DIR REPORTS

LLVM's ranges are searched like this, but IREE's history stands in for them. REPORTS is the output of
`benchmarks.fix_reports`. Only reports whose log names a file, a frame or a pass count. The clone answers
in GitHub's place, and lines of a message that cite an issue or that the report holds are left out.
"""

import random
import re
import sys
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.fix_reports import run_git
from benchmarks.suspects import CITATION, read_report, typed_commands
from bot.commits.api import ranked_by_paths
from reproducers.model import Edge
from reproducers.suspects.clues import gather
from reproducers.suspects.ranking import suspects
from rules.signatures import classify
from rules.toolchains import IREE

HALF_A_YEAR = timedelta(days=182)


def main(git_dir: str, reports: str) -> None:
    git, rng = partial(run_git, git_dir), random.Random(0)
    places, requests = [], []
    for line in Path(reports, "list.txt").read_text().splitlines():
        name, fix = line.split()[:2]
        thread = read_report(Path(reports, f"{name}.json"))
        text = thread.posts[0].body
        signature = classify(text)
        if not (signature and (signature.failing_pass or signature.frames or ".cpp" in text)):
            continue
        start = (
            datetime.fromisoformat(git("log", "-1", "--format=%cI", fix).strip()) - rng.random() * HALF_A_YEAR
        )
        ends = [
            git("rev-list", "-1", "--first-parent", f"--before={day}", "HEAD").strip()
            for day in (start, start + HALF_A_YEAR)
        ]
        requests.append(1)  # The comparison, which gives the date at which the two ends part.

        def get(path: str, kind: type, /, report: str = text, **query: str) -> object:
            requests[-1] += 1
            if path.startswith("git/trees/"):
                files = git("ls-tree", "-r", "--name-only", path.removeprefix("git/trees/")).splitlines()
                return msgspec.convert({"tree": [{"path": file} for file in files]}, kind)
            log = (
                "log",
                f"-{query['per_page']}",
                f"--since={query['since']}",
                "--format=%x00%H%x00%cI%x00%B",
            )
            fields = git(*log, query["sha"], "--", query["path"]).split("\0")[1:]
            commits = [
                {
                    "sha": sha,
                    "commit": {"message": without_hints(message, report), "committer": {"date": date}},
                }
                for sha, date, message in zip(*[iter(fields)] * 3, strict=True)
            ]
            return msgspec.convert(commits, kind)

        clues = gather(IREE.repo, thread, signature, text, typed_commands(text))
        ranked = ranked_by_paths(
            get, Edge("fixed", ("", ""), IREE.repo, tuple(ends)), start, clues, is_fix=True
        )
        shown = [suspect.commit[: len(fix)] for suspect in suspects(ranked)]
        places.append(shown.index(fix) + 1 if fix in shown else 0)
        size = git("rev-list", "--count", "..".join(ends)).strip()
        print(f"{fix}: {places[-1] or 'not shown'}; {len(ranked)} of {size} commits seen", flush=True)
    top = len(places) - places.count(0)
    print(f"top five: {top} of {len(places)} ({top / len(places):.0%}), in at most {max(requests)} requests")


def without_hints(message: str, report: str) -> str:
    title, *body = re.sub(CITATION, "", message).splitlines() or [""]
    return "\n".join([title, *(line for line in body if line.strip() not in report)])


if __name__ == "__main__":
    main(*sys.argv[1:])
