"""The answer to a maintainer who asks for a reported slowdown to be bisected."""

from bot.bisect.rendering import as_markdown
from bot.bisect.run import bisect_reported
from bot.triager import Options, Triager
from reproducers.model import Thread

BUDGETS = 5  # Of one triage each: a slowdown takes about that many times as many runs.


def reply(triager: Triager, thread: Thread, options: Options) -> str:
    """Markdown. Raises InputError with the reason if the thread has nothing to time."""
    seconds = BUDGETS * triager.settings.limits.triage_seconds
    return as_markdown(bisect_reported(triager, thread, options, seconds=seconds))
