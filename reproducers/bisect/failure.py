"""Bisects a failure: of a compiler command, matched by its signature, or of the user's own script."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from reproducers.bisect.model import Bisection
from reproducers.bisect.script import Script
from reproducers.bisect.span import Span
from reproducers.builds.runner import Runner
from reproducers.compare.reproducer import STEADY_RUNS, InAnySyntax
from reproducers.evaluate.compiling import Baseline, CompileEvaluator
from reproducers.evaluate.session import Session
from reproducers.model import InputError, Kind, Observation, Outcome, Reading, Stage, Symptom
from reproducers.search import edges
from reproducers.search.narrow import Tried
from reproducers.search.prefetcher import Prefetcher
from reproducers.search.rewrites import without_unproven_passes
from reproducers.search.timeline import flakiness
from reproducers.search.timeouts import Timeouts
from rules import signatures
from rules.toolchains import ToolRole, role_of


def bisect_script(span: Span, script: Script, idle: Runner) -> Bisection:
    """`idle` has run nothing, so no build is run on a guess: the script would hold up the wanted ones."""
    runs = Prefetcher(script, idle, span.plan, Timeouts(0, idle.limits.seconds, is_hang=False))
    return _bisect(span, runs, STEADY_RUNS)


def bisect_command(span: Span, session: Session, reading: Reading) -> Bisection:
    """Searches for the failure that the bad end shows. A build that fails in another way cannot tell."""
    symptom, timeouts = _failure_of_the_bad_end(span, session, reading)
    baseline = Baseline((span.bad,), witness=span.bad)
    evaluator = CompileEvaluator(session, replace(reading, symptom=symptom), baseline)
    runs = Prefetcher(InAnySyntax(evaluator), session.runner, span.plan, timeouts)
    repeats = {Kind.CRASH: edges.TRIES_TO_FAIL, Kind.HANG: STEADY_RUNS}.get(symptom.kind, 1)
    edges.together(*(partial(runs.observe, at) for at in span.places))
    proven = partial(without_unproven_passes, evaluator, seconds=timeouts.seconds(is_latest=False))
    found = _bisect(span, runs, repeats, proven)
    ends = [seen for seen in found.timeline if seen.build in (found.introduced or found.fixed or ())]
    assumptions = [*reading.assumptions, *(each for seen in ends for each in seen.assumptions)]
    signature = runs.observe(span.places[1]).signature
    return replace(found, signature=signature, assumptions=tuple(dict.fromkeys(assumptions)))


def _bisect(span: Span, runs: Prefetcher, repeats: int, proven: Callable[[Tried], Tried] = list) -> Bisection:
    """`repeats` is how often the two builds of the range run. If their runs disagree, the search starts
    again with as many as the rate calls for."""
    timeline, (good, bad) = runs.timeline(), span.places
    if timeline.outcome(good) is not Outcome.PASS:
        raise _wrong_end("--good", timeline.seen(good))
    if timeline.outcome(bad, edges.TRIES_TO_FAIL) is not Outcome.FAIL:
        raise _wrong_end("--bad", timeline.seen(bad))
    edge: tuple[int, int] | None = span.bisect(timeline)
    edges.together(*(partial(timeline.repeat, at, repeats) for at in edge or ()))
    rate = ""
    if any(seen.failures < seen.runs for seen in map(timeline.seen, timeline.tried(Outcome.FAIL))):
        result = edges.search(timeline, bad, span.plan.stride, may_flake=True)
        stretch = result.reported if result.is_supported else None
        edge = (stretch.fixed if span.is_fix else stretch.introduced) if stretch else None
        rate = flakiness(map(timeline.seen, timeline.tried()))
        if not result.is_supported:
            return span.result(
                span.tried(runs, timeline, None), None, f"{rate} That is too rare for a range."
            )
    tried = proven(span.tried(runs, timeline, edge))
    ends = span.edge_in(tried)
    return span.result(tried, ends, rate if ends else f"{rate} No build is left whose pass counts.".strip())


def _wrong_end(option: str, seen: Observation) -> InputError:
    what = {Outcome.PASS: "passes", Outcome.SKIP: "cannot tell"}.get(seen.outcome, "fails")
    log = "" if seen.outcome is Outcome.PASS or seen.signature else seen.log
    detail = f": {seen.detail}" if seen.detail else ""
    return InputError(f"{seen.build}, the {option} build, {what}{detail}.\n{log}".rstrip())


def _failure_of_the_bad_end(span: Span, session: Session, reading: Reading) -> tuple[Symptom, Timeouts]:
    """The failure, and how long to wait for it. The good end shows how long the work should take."""
    stage = Stage.RUN if role_of(reading.commands[-1]) is ToolRole.JIT else Stage.COMPILE
    patient = Timeouts(len(reading.program), session.runner.limits.seconds, is_hang=False)
    hang = replace(patient, is_hang=True)

    def run(kind: Kind, is_bad: bool, timeouts: Timeouts) -> Observation:
        evaluator = CompileEvaluator(session, replace(reading, symptom=Symptom(kind, stage)), Baseline())
        return InAnySyntax(evaluator).evaluate(span.bad if is_bad else span.good, 0, timeouts.seconds(True))

    with ThreadPoolExecutor(1) as pool:
        good = pool.submit(run, Kind.DIAGNOSTIC, False, patient)
        seen = run(Kind.DIAGNOSTIC, True, hang)
    hang = hang.after([good.result()])
    hang = replace(hang, most_seconds=hang.seconds(is_latest=False))  # The longest wait is over.
    if seen.outcome is Outcome.PASS or (seen.outcome is Outcome.SKIP and seen.reached):
        # It may have needed threads or more time, which a hang is given.
        seen = run(Kind.HANG, True, hang)
        if seen.outcome is Outcome.FAIL:
            return Symptom(Kind.HANG, stage), hang
    # A build that refuses the input is a skip in a report, but here that can be the very failure.
    signature = seen.signature or (signatures.classify(seen.log, 1) if seen.unknown_syntax else None)
    if signature is None:
        raise _wrong_end("--bad", seen)
    return Symptom(signature.kind, stage, seen.log, is_assertion=signatures.is_assertion(seen.log)), patient
