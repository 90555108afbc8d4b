"""Judges one report on one build."""

from bot import targets
from bot.compare.recall import Recall
from bot.triager import Options, Triager
from db import verdicts
from reproducers.model import (
    Assumption,
    BuildUnavailable,
    InputError,
    Observation,
    Outcome,
    Reason,
    Thread,
)


def judge_build(
    triager: Triager, thread: Thread, name: str, options: Options
) -> tuple[Observation, tuple[Assumption, ...]]:
    """`name` is a version or a folder. A folder whose build failed is a skip, and no error."""
    with Recall(triager) as recall:
        report = recall.read(thread, options.online)
        if not report.readings:
            raise InputError("There is nothing to test: the thread holds no reproducer.")
        try:
            target = targets.named(triager.services, name, report.toolchain)
        except BuildUnavailable as error:
            return Observation(name, Outcome.SKIP, str(error), reason=Reason.BUILD_UNAVAILABLE), ()
        _, verdict = verdicts.load(triager.engine, thread.key) or (None, None)
        guess = target.build(bool(report.symptom and report.symptom.is_assertion))
        unlisted = None if guess.is_release else guess
        with recall.reproducer(thread, report, options, verdict, unlisted) as reproducer:
            symptom = reproducer.candidate.reading.symptom
            seen = reproducer.judge(target.build(bool(symptom and symptom.is_assertion)))
        target.check_unchanged()
        return seen, tuple(dict.fromkeys([*reproducer.assumptions, *seen.assumptions]))
