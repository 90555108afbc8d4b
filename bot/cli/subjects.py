"""Turns what was typed after `triage rerun` into a thread."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

from bot.config import Settings
from reproducers.model import InputError, Thread

DEFAULT_REPO = "iree-org/iree"
MISSING = """\
`triage {0}` needs an issue, a pull request or a file.
If you typed `triage {0} #11625`, the shell took `#11625` for a comment. These work:

  triage {0} 11625
  triage {0} '#11625'
  triage {0} iree-org/iree#11625
  triage {0} https://github.com/iree-org/iree/pull/11625
  triage {0} report.md"""

_NAME = r"[\w.-]+/[\w.-]+"
_REFERENCE = re.compile(
    rf"(?:(?P<repo>{_NAME})?#)?(?P<number>\d{{1,9}})"
    rf"|(?:https?://)?(?:www\.)?github\.com/(?P<url_repo>{_NAME})/(?:issues|pull)/(?P<url_number>\d{{1,9}})(?:[/?#].*)?",
    re.IGNORECASE,
)


def locate(command: str, reference: str, repo: str, settings: Settings) -> Path | tuple[str, int]:
    """A bare number is always an issue; `./11625` names a file."""
    if not reference.strip():
        raise InputError(MISSING.format(command))
    match = _REFERENCE.fullmatch(reference.strip())
    if not match:
        if not Path(reference).exists():
            raise InputError(
                f"`{reference}` is neither a file nor an issue such as 11625 or owner/repo#11625."
            )
        return Path(reference)
    name = match["repo"] or match["url_repo"] or repo or settings.repo or _git_remote() or DEFAULT_REPO
    if not re.fullmatch(_NAME, name):
        raise InputError(f"`{name}` is not a repository such as {DEFAULT_REPO}.")
    return name, int(match["number"] or match["url_number"])


def read(subject: Path | tuple[str, int], settings: Settings) -> Thread:
    if isinstance(subject, Path):
        from reproducers.extract.files import read_file

        return read_file(subject)
    from bot.github.threads import read_thread

    return read_thread(settings, *subject)


def _git_remote() -> str:
    """`upstream` before `origin`, which is often a fork with no issues."""
    for remote in ("upstream", "origin"):
        with suppress(FileNotFoundError):
            url = subprocess.run(["git", "remote", "get-url", remote], capture_output=True, text=True).stdout
            if match := re.search(rf"github\.com[:/]({_NAME}?)(?:\.git)?/?$", url.strip()):
                return match[1]
    return ""
