"""Judges one report on one build."""

from bot import targets
from bot.compare.recall import recall
from bot.triager import Options, Triager
from db import verdicts
from reproducers.model import Assumption, BuildUnavailable, InputError, Observation, Outcome, Reason, Thread


def judge_build(
    triager: Triager, thread: Thread, name: str, options: Options
) -> tuple[Observation, tuple[Assumption, ...]]:
    """`name` is a version or a folder. A folder whose build failed is a skip, and no error."""
    report = triager.read(thread, options)
    if not report.readings:
        raise InputError("There is nothing to test: the thread holds no reproducer.")
    try:
        target = targets.named(triager.services, name, report.toolchain)
    except BuildUnavailable as error:
        return Observation(name, Outcome.SKIP, str(error), reason=Reason.BUILD_UNAVAILABLE), ()
    _, verdict = verdicts.load(triager.engine, thread.key) or (None, None)
    unlisted = None if target.plain.is_release else target.plain
    with recall(triager, thread, report, options, verdict, unlisted) as reproducer:
        seen = reproducer.judge(target.build(reproducer.wants_assertions))
    target.check_unchanged()
    return seen, tuple(dict.fromkeys([*reproducer.assumptions, *seen.assumptions]))
