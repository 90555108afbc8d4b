"""Joins two named builds with what is to be bisected between them."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from bot import targets
from bot.plans import Planner
from bot.services import Services
from bot.targets import Target
from bot.triager import Options, Triager
from db.runs import StoredRuns
from reproducers.bisect.command import read_command
from reproducers.bisect.failure import bisect_command, bisect_script
from reproducers.bisect.model import Bisection
from reproducers.bisect.script import Script
from reproducers.bisect.span import Span
from reproducers.builds import history
from reproducers.builds.selection import Catalogue
from reproducers.evaluate.session import Session
from reproducers.extract.slowdown import read_slowdown
from reproducers.model import Command, InputError, Range, Stage, Thread
from reproducers.search.plan import Plan
from rules.toolchains import toolchain_of
lazy from bot.links import LinkFetcher
lazy from reproducers.bisect import slowdown, stopwatches


def bisect_typed(
    services: Services,
    ends: Range,
    argv: Sequence[str],
    options: Options,
    slower: Stage | None = None,
    run_flags: Sequence[str] = (),
) -> Bisection:
    """`ends` are the good build and the bad one. `argv` must be the user's own: it may run unsandboxed."""
    reading = read_command(argv, run_flags)
    if run_flags and not reading:
        raise InputError("--run-flags needs a plain iree-compile command.")
    good, bad = targets.pair(services, *ends, toolchain_of(Command(argv[0])).name if reading else "")
    script = Script(tuple(argv), services.packages)
    with _span(services, good, bad, options) as (session, span):
        if reading and not slower:
            return bisect_command(span, session, reading)
        with services.runner.session() as idle:
            if not slower:
                return bisect_script(span, script, idle)
            stopwatch = (
                stopwatches.stopwatch_for(session, reading, slower)
                if reading
                else stopwatches.ScriptStopwatch(script, slower)
            )
            found = slowdown.bisect_slowdown(span, stopwatch, idle)
    typed = (replace(each, text=each.text.replace("The thread", "The command")) for each in found.assumptions)
    return replace(found, assumptions=tuple(typed))


def bisect_reported(
    triager: Triager,
    thread: Thread,
    options: Options,
    slower: Stage | None = None,
    seconds: float = math.inf,
) -> Bisection:
    """Bisects the slowdown that a thread reports, in the sandbox.

    `options.bounds` are the fast and the slow build. Without them, the oldest version that the thread
    names is taken for the fast one, and the newest for the slow one. Without `slower`, compiling and
    running are both timed, until one shows a slowdown.
    """
    services, runs = triager.services, StoredRuns(triager.engine, thread.key)
    report = read_slowdown(thread, LinkFetcher(services.settings) if options.online else None)
    readings = [(stage, reading) for stage, reading in report.readings if slower in (None, stage)]
    if not readings:
        raise InputError("There is nothing to time: that needs IR and a command or a backend in the thread.")
    ends = options.bounds or _named_ends(services, report.toolchain, report.versions, options)
    good, bad = targets.pair(services, *ends, report.toolchain)
    results, errors, deadline = [], [], time.monotonic() + seconds
    with _span(services, good, bad, options, runs) as (session, span), services.runner.session() as idle:
        for stage, reading in readings:
            try:
                stopwatch = stopwatches.stopwatch_for(session, reading, stage)
                results.append(slowdown.bisect_slowdown(span, stopwatch, idle, deadline - time.monotonic()))
            except InputError as error:
                errors.append(error)
            if results and results[-1].step:
                break
    if not results:
        raise errors[0]
    return _joined(results, errors)


def _joined(results: Sequence[Bisection], errors: Sequence[InputError]) -> Bisection:
    """The one that found a slowdown, else the likelier. It says what became of the other."""
    chosen = next((each for each in results if each.step), results[0])
    others = [
        f"The {each.measure} came to {each.overall.ratio:.2f} times, which shows no slowdown."
        for each in results
        if each is not chosen and each.overall
    ]
    return replace(chosen, explanation=" ".join([chosen.explanation, *others, *map(str, errors)]).strip())


def _named_ends(services: Services, toolchain: str, named: Sequence[str], options: Options) -> Range:
    builds = []
    with services.session(toolchain, online=options.online) as session:
        is_wanted = options.online and any("rc" in name for name in named)
        catalogue = Catalogue(session.source, session.source.nightlies() if is_wanted else ())
        for name in named:
            with suppress(InputError):
                builds.append(catalogue.named(name))
    ordered = history.in_order(list(dict.fromkeys(builds)))
    if len(ordered) < 2:
        raise InputError(
            "The thread does not name two versions that there are builds of: a fast and a slow one."
        )
    return ordered[0].name, ordered[-1].name


@contextmanager
def _span(
    services: Services, good: Target, bad: Target, options: Options, runs: StoredRuns | None = None
) -> Iterator[tuple[Session, Span]]:
    """If the bad end has assertions, so should the builds between."""
    wants_assertions = bad.plain.expects_assertions
    ends = good.build(wants_assertions), bad.plain
    if ends[0].compiler == ends[1].compiler:
        raise InputError(f"The good and the bad build are the same: {ends[0].name}.")
    with services.session(good.plain.toolchain, options.device, online=options.online, runs=runs) as session:
        builds = tuple(Catalogue(session.source, wants_assertions=wants_assertions).between(*ends))
        finer = Planner(services, session).finer_sources() if options.online else ()
        plan = Plan(builds, services.settings.stride, finer=finer, listener=options.listener)
        yield session, Span(session.source, plan, is_fix=builds[0] == ends[1])
    for target in (good, bad):
        target.check_unchanged()
