"""History from a cached partial clone."""

import fcntl
import os
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from reproducers.model import Range
from reproducers.suspects.commit import MAX_COMMITS, Change, Commit

MAX_EMITTERS = 4  # Text that more files hold is a figure of speech.
FETCH_SECONDS = 900
READ_SECONDS = 120
BLOB_LIMIT = "512k"  # Every source file is smaller, so that diffs need no further requests.

_SOURCES = ("*.cpp", "*.cc", "*.c", "*.h", "*.td", "*.m")
_READABLE = (*_SOURCES, "*.mlir", "*.py", "third_party")


class GitError(Exception):
    """Git is missing, or it cannot get or read this history."""


class Clone:
    """A bare repository that holds the commits that were asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def fetch(self, url: str, revisions: Range) -> Range:
        """Gets both revisions unless they are here, and returns the names that they have here."""
        self._path.mkdir(parents=True, exist_ok=True)
        with (self._path / "triage.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._git("init", "--bare", "--template=")
            have = self._git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/tags").split()
            if missing := [revision for revision in revisions if _tag(revision) not in have]:
                self._git("config", "remote.origin.url", url)
                refspecs = (f"+{revision}:refs/tags/{_tag(revision)}" for revision in missing)
                options = (f"--filter=blob:limit={BLOB_LIMIT}", "--no-tags", "--no-auto-gc")
                self._git("fetch", *options, "origin", *refspecs, seconds=FETCH_SECONDS)
        return _tag(revisions[0]), _tag(revisions[1])

    def commits(self, revisions: Range) -> list[Commit]:
        span = "..".join(revisions)
        if int(self._git("rev-list", "--count", span)) > MAX_COMMITS:
            raise GitError(f"more than {MAX_COMMITS} commits")
        log = ("log", "--no-merges", "--no-renames", span)
        patches = self._git(*log, "--format=%x00%H", "--unified=0", "--full-history", "--", *_READABLE)
        patch_of = {entry[:40]: entry for entry in f"\n{patches}".split("\n\0")}
        fields = self._git(*log, "--format=%x00%H%x00%cI%x00%s%x00%b%x00", "--name-only").split("\0")[1:]
        return [
            Commit(sha, title, body, datetime.fromisoformat(date), _changes(paths, patch_of.get(sha, "")))
            for sha, date, title, body, paths in zip(*[iter(fields)] * 5, strict=True)
        ]

    def emitters(self, revision: str, phrases: Sequence[str]) -> list[str]:
        """The source files that hold the most of these pieces of a message."""
        if not phrases:
            return []
        patterns = (f"-e{phrase}" for phrase in phrases)
        lines = self._git("grep", "-F", "--null", *patterns, revision, "--", *_SOURCES, allowed=(0, 1))
        held: set[tuple[str, str]] = set()
        for path, line in re.findall(r"(?m)^[^:\n]+:([^\0\n]+)\0(.*\".*)", lines):
            held.update((path, phrase) for phrase in phrases if phrase in line and not Change(path).is_test)
        counts = Counter(path for path, _ in held)
        best = sorted(path for path in counts if counts[path] == max(counts.values()))
        return best if len(best) <= MAX_EMITTERS else []

    def _git(self, *arguments: str, seconds: float = READ_SECONDS, allowed: tuple[int, ...] = (0,)) -> str:
        # No configuration, credentials or prompts of the host: only public history is read.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_SSL")
        }
        environment = inherited | {
            "GIT_DIR": str(self._path),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_ALLOW_PROTOCOL": "https:http",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ASKPASS": "true",
            "GIT_HTTP_LOW_SPEED_LIMIT": "1000",
            "GIT_HTTP_LOW_SPEED_TIME": "30",
        }
        try:
            done = subprocess.run(
                ["git", *arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(str(error)) from error
        if done.returncode not in allowed:
            raise GitError(done.stderr.decode(errors="replace").strip())
        return done.stdout.decode(errors="replace")


def _tag(revision: str) -> str:
    """Our name for a revision. Git sets it last, so its presence means that a fetch was completed."""
    return f"fetched/{revision}"


def _changes(paths: str, patch: str) -> tuple[Change, ...]:
    hunks = {}
    for section in patch.split("\ndiff --git a/")[1:]:
        hunks[section.partition(" b/")[0]] = section.partition("\n@@")[2]
    return tuple(Change(path, hunks.get(path, "")) for path in paths.splitlines() if path)
