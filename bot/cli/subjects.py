"""Turns what was typed after `triage rerun` into a thread."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

from bot.config import Settings
from reproducers.model import REPO_NAME, InputError, IssueRef, Thread
from rules.toolchains import IREE
lazy from bot.github.threads import read_thread
lazy from reproducers.extract.files import read_file

MISSING = """\
`triage {0}` needs an issue, a pull request or a file.
If you typed `triage {0} #11625`, the shell took `#11625` for a comment. These work:

  triage {0} 11625
  triage {0} '#11625'
  triage {0} iree-org/iree#11625
  triage {0} https://github.com/iree-org/iree/pull/11625
  triage {0} report.md"""


def locate(command: str, reference: str, repo: str, settings: Settings) -> Path | IssueRef:
    """A bare number is always an issue; `./11625` names a file."""
    if not reference.strip():
        raise InputError(MISSING.format(command))
    if number := re.fullmatch(r"#?(\d{1,9})", reference.strip()):
        name = repo or settings.repo or _git_remote() or IREE.repo
        if not REPO_NAME.fullmatch(name):
            raise InputError(f"`{name}` is not a repository such as {IREE.repo}.")
        return IssueRef(name, int(number[1]))
    if Path(reference).exists():
        return Path(reference)
    if issue := IssueRef.parse(reference):
        return issue
    raise InputError(f"`{reference}` is neither a file nor an issue such as 11625 or owner/repo#11625.")


def read(subject: Path | IssueRef, settings: Settings) -> Thread:
    if isinstance(subject, Path):
        return read_file(subject)
    return read_thread(settings, *subject)


def _git_remote() -> str:
    """`upstream` before `origin`, which is often a fork with no issues."""
    for remote in ("upstream", "origin"):
        with suppress(FileNotFoundError):
            url = subprocess.run(["git", "remote", "get-url", remote], capture_output=True, text=True).stdout
            if match := re.search(
                rf"github\.com[:/]({REPO_NAME.pattern})$", url.strip().rstrip("/").removesuffix(".git")
            ):
                return match[1]
    return ""
