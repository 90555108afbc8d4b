"""Runs every stored reproducer that has a witness on two builds."""

import logging
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

from sqlalchemy import Engine

from bot.compare.recall import recall
from bot.targets import Target
from bot.triager import Options, Triager
from db import checks, verdicts
from db.runs import StoredRuns
from reproducers.builds.runner import CORES
from reproducers.builds.sources import BuildSource
from reproducers.compare.difference import Change, Difference, difference
from reproducers.model import InfrastructureError, InputError, Outcome, Thread, Verdict

log = logging.getLogger(__name__)

ISSUES_PER_CORE = 2  # While one is being read, the other keeps the core busy.
FAULT = "The bot met trouble of its own, which its log names."


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    is_open: bool
    difference: Difference
    is_fault: bool = False  # The bot's own trouble kept it from being compared.


@dataclass(frozen=True)
class Comparison:
    toolchain: str
    base: str
    new: str
    entries: tuple[Entry, ...]  # In the order in which they were first stored.

    def of(self, change: Change) -> list[Entry]:
        return [entry for entry in self.entries if entry.difference.change is change]


def compare(
    triager: Triager,
    base: Target,
    new: Target,
    is_wanted: Callable[[Thread], bool] = lambda thread: True,
    progress: Callable[[Entry, int], None] = lambda entry, total: None,
) -> Comparison:
    """Raises InputError if nothing is stored to compare."""
    toolchain = new.plain.toolchain
    seconds = {
        thread.key: _seconds(triager.engine, verdict)
        for thread, verdict in _stored(triager.engine)
        if verdict.witness and verdict.toolchain == toolchain and is_wanted(thread)
    }
    if not seconds:
        raise InputError("No stored issue has a reproducer for these builds. `triage scan` stores a backlog.")

    def entry_for(key: str) -> Entry | None:
        stored = verdicts.load(triager.engine, key)
        entry = stored and _entry(triager, sources, *stored, base, new)
        if entry:
            progress(entry, len(seconds))
        return entry

    order = sorted(seconds, key=lambda key: -seconds[key])  # Or a slow one would end the work alone.
    with ExitStack() as stack:
        sources = {
            online: stack.enter_context(triager.services.session(toolchain, online=online)).source
            for online in (False, True)
        }
        pool = stack.enter_context(ThreadPoolExecutor(ISSUES_PER_CORE * CORES))
        entries = dict(zip(order, pool.map(entry_for, order), strict=True))
    for target in (base, new):
        target.check_unchanged()
    return Comparison(
        toolchain, base.plain.name, new.plain.name, tuple(filter(None, map(entries.get, seconds)))
    )


def _stored(engine: Engine) -> Iterator[tuple[Thread, Verdict]]:
    last = 0
    while runnable := checks.next_runnable(engine, last):
        last = runnable.issue_id
        if stored := verdicts.load(engine, checks.key_of(engine, last)):
            yield stored


def _seconds(engine: Engine, verdict: Verdict) -> float:
    """How long its last failing run took, or its run on the latest build if that was longer."""
    failing = [seen for seen in verdict.timeline if seen.outcome is Outcome.FAIL]
    runs = (StoredRuns(engine).peek(seen.run_key) for seen in (*failing[-1:], *verdict.timeline[-1:]))
    return max((run.seconds for run in runs if run), default=0)


def _entry(
    triager: Triager,
    sources: Mapping[bool, BuildSource],
    thread: Thread,
    verdict: Verdict,
    base: Target,
    new: Target,
) -> Entry:
    """`sources` are by whether they are online, as an issue on GitHub is triaged."""
    options = Options(device=checks.load(triager.engine, thread.key).device, online=not thread.path)
    is_fault = False
    try:
        report = triager.read(thread, options)
        if not report.readings or report.toolchain != verdict.toolchain:
            raise InputError("Its reproducer can no longer be read.")
        with recall(triager, thread, report, options, verdict, source=sources[options.online]) as reproducer:
            if reproducer.candidate.witness is None:
                raise InputError("No run shows its reported failure any more.")
            builds = (target.build(reproducer.wants_assertions) for target in (base, new))
            found = difference(reproducer, verdict, *builds)
    except Exception as error:  # One issue must not cost the rest.
        is_fault, is_bug = (
            not isinstance(error, InputError),
            not isinstance(error, InfrastructureError | OSError),
        )
        if is_fault:  # Its message can name the bot's files, and the note may be posted.
            log.error("%s could not be compared: %s", thread.key, error, exc_info=is_bug)
        found = Difference(Change.SKIPPED, note=FAULT if is_fault else str(error))
    return Entry(thread.key, thread.title, thread.is_open, found, is_fault)
