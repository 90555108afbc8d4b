"""`/triage` commands in comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.github.api import RepoApi
from bot.github.model import Comment
from reproducers.model import InputError, Range

USAGE = (
    "The commands are `/triage rerun`, `/triage bisect [GOOD BAD]`, `/triage explain`, `/triage reduce`, "
    "`/triage compare` and `/triage ignore`. All but the last two take `--device NAME`."
)
_COMMAND = re.compile(r" {0,3}/triage(?:\s|$)", re.IGNORECASE)
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_VERSION = re.compile(r"v?(\d[\w.+-]{0,40})", re.ASCII)


class Verb(StrEnum):
    RERUN = "rerun"
    BISECT = "bisect"
    EXPLAIN = "explain"
    REDUCE = "reduce"
    COMPARE = "compare"
    IGNORE = "ignore"


@dataclass(frozen=True)
class Command:
    verb: Verb
    bounds: Range | None = None
    device: str = ""


def command_line(body: str) -> str:
    """The first line that starts with `/triage`, outside quotes and code. Empty if there is none."""
    return next((line.strip() for line, is_command in _lines(body) if is_command), "")


def without_commands(body: str) -> str:
    return "".join(line for line, is_command in _lines(body) if not is_command)


def parse(line: str) -> Command:
    """Raises InputError, whose message holds none of the user's text."""
    words = line.replace("=", " ").split()[1:]
    device = ""
    # Phones turn two hyphens into a dash.
    if len(words) > 2 and words[-2].lower().lstrip("-\u2013\u2014") == "device":
        words, device = words[:-2], words[-1]
    name, *arguments = [word.lower() for word in words] or [""]
    versions = [match[1] for match in map(_VERSION.fullmatch, arguments) if match]
    if name == Verb.BISECT and len(arguments) == len(versions) == 2:
        return Command(Verb.BISECT, (versions[0], versions[1]), device)
    if name not in set(Verb) or arguments or (device and name in (Verb.COMPARE, Verb.IGNORE)):
        raise InputError(USAGE)
    return Command(Verb(name), device=device)


def is_ignored(api: RepoApi, comments: Sequence[Comment]) -> bool:
    """Whether the last command from someone with triage rights is `ignore`.

    Read from the thread, so it holds whatever order deliveries came in, and without a database.
    """
    given = [(comment.author, verb) for comment in comments if (verb := _verb(comment))]
    if all(verb is not Verb.IGNORE for _, verb in given):
        return False
    strangers = set()
    for author, verb in reversed(given):
        if author not in strangers and api.can_triage(author):
            return verb is Verb.IGNORE
        strangers.add(author)
    return False


def _verb(comment: Comment) -> Verb | None:
    try:
        return None if comment.by_bot else parse(command_line(comment.text)).verb
    except InputError:
        return None


def _lines(body: str) -> Iterator[tuple[str, bool]]:
    open_fence = ""
    for line in body.splitlines(keepends=True):
        if fence := _FENCE.match(line):
            if not open_fence:
                open_fence = fence[1]
            elif fence[1].startswith(open_fence):
                open_fence = ""
        yield line, not open_fence and bool(_COMMAND.match(line))
