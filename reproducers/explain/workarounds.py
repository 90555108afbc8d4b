"""Finds what gets a user past a failure. Each is tried on the failing part first, and then on the whole."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial

from reproducers.builds.model import Build
from reproducers.evaluate import pipelines
from reproducers.evaluate.compiler import compiler_commands, has_failed
from reproducers.evaluate.evaluator import compiles_module
from reproducers.evaluate.execution.oracle import REFERENCES
from reproducers.evaluate.execution.program import ExecutionEvaluator, execution_evaluator, on_backend
from reproducers.model import Command, Kind, Outcome, Stage, Symptom, Workaround
from reproducers.reduce import tree
from reproducers.reduce.trial import Case, Trial
from rules.model import option_name
from rules.toolchains import BACKENDS, CPU, VMVX, VULKAN, backends, target_option
from rules.workarounds import remedies

MOST_RELEASES = 12  # Older ones that are tried, where none is known to pass.
MOST_TRIES = 3  # Candidates of one kind that are tried on the whole program.


@dataclass(frozen=True)
class _Change:
    what: Workaround  # Its text lacks what was seen.
    build: Build
    change: Callable[[tuple[Command, ...]], tuple[Command, ...]] = lambda commands: commands


def find_workarounds(
    trial: Trial, part: Case | None, pass_name: str | None, is_brief: bool
) -> list[Workaround]:
    """At most one of each kind: a flag, the nearest good release, and another backend."""
    checker = _Checker(trial)
    if trial.whole.kind is Kind.WRONG_RESULT and not trial.executes:
        part = None  # The expected output is that of the whole.

    def confirmed(changes: Sequence[_Change]) -> Workaround | None:
        screened = trial.each(changes, lambda each: part is None or checker.may_work(each, part))
        likely = (each for each, may_work in zip(changes, screened, strict=False) if may_work)
        checked = (
            checker.seen_to_work(each) for each in itertools.islice(likely, MOST_TRIES) if trial.has_time
        )
        return next(filter(None, checked), None)

    def by_flag(changes: Sequence[_Change]) -> Workaround | None:
        """One that costs the user nothing, else one for other hardware, else one that changes precision."""

        def cost(change: _Change) -> tuple[bool, bool]:
            return change.what.changes_precision, change.what.needs_other_hardware

        groups = itertools.groupby(sorted(changes, key=cost), cost)
        return next(filter(None, (confirmed(list(group)) for _, group in groups)), None)

    searches = [
        partial(by_flag, list(_flags(trial, pass_name))),
        partial(confirmed, list(_releases(trial))),
        partial(confirmed, list(_backends(trial))),
    ]
    if is_brief:
        return list(itertools.islice(filter(None, (search() for search in searches)), 1))
    with ThreadPoolExecutor(len(searches)) as pool:
        return list(filter(None, pool.map(lambda search: search(), searches)))


def _flags(trial: Trial, pass_name: str | None) -> Iterator[_Change]:
    reading = trial.whole
    if not compiles_module(reading):
        if pass_name and reading.kind is Kind.WRONG_RESULT and reading.expectation.output:
            yield _Change(
                Workaround(f"Leave out the pass {pass_name}."),
                trial.build,
                partial(pipelines.without_pass, name=pass_name),
            )
        return
    last = compiler_commands(reading.commands)[-1]
    for remedy in remedies(next(iter(backends(last)), CPU), reading.stage, tree.generic(trial.root)):
        flags = (
            trial.session.translate_text("", (Command(last.tool, remedy.flags),), trial.build.version)
            .commands[0]
            .args
        )
        if flags and not set(flags) <= set(last.args):
            what = Workaround(
                f"Compile with {' '.join(flags)}.",
                flags,
                changes_precision=remedy.changes_precision,
                needs_other_hardware=remedy.needs_other_hardware,
            )
            yield _Change(what, trial.build, partial(_with_flags, trial, flags))
    for arg in last.args:
        if not re.search("input-type|target-(?:backends|device)", option_name(arg)):
            what = Workaround(
                f"Compile without {arg}.", changes_precision=bool(re.search("demote|promote", arg))
            )
            yield _Change(what, trial.build, partial(_without_option, option_name(arg)))


def _without_option(name: str, commands: tuple[Command, ...]) -> tuple[Command, ...]:
    return tuple(command.without(name) for command in commands)


def _with_flags(trial: Trial, flags: tuple[str, ...], commands: tuple[Command, ...]) -> tuple[Command, ...]:
    at = len(compiler_commands(commands)) - 1
    (last,) = trial.session.translate_text("", commands[at : at + 1], trial.build.version).commands
    return (*commands[:at], last.without(*map(option_name, flags)).plus(*flags), *commands[at + 1 :])


def _releases(trial: Trial) -> Iterator[_Change]:
    """The nearest first, and a newer one before an older."""
    builds = trial.failure.candidate.plan.builds
    here = next(
        at
        for at, build in enumerate(builds)
        if trial.build.name in (each.name for each in (build, *build.fallbacks))
    )
    known = [build for build in trial.failure.passing if build.is_release]
    nearby = [build for build in builds[:here][::-1] if build.is_release][:MOST_RELEASES]
    for build in known[:MOST_TRIES] or nearby * (trial.whole.kind is not Kind.HANG):
        yield _Change(
            Workaround(f"Use {trial.session.toolchain.title} {build.name}.", release=build.name), build
        )


def _backends(trial: Trial) -> Iterator[_Change]:
    if compiles_module(trial.whole):
        own = backends(compiler_commands(trial.whole.commands)[-1])
        for backend in (each for each in REFERENCES if each not in own):
            flag = target_option(backend)
            what = Workaround(
                f"Use the {BACKENDS[backend].title} backend, with {flag}.",
                (flag,),
                backend,
                needs_other_hardware=backend == VULKAN,
            )
            yield _Change(what, trial.build, partial(on_backend, backend=backend))


class _Checker:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._lock = threading.Lock()

    def may_work(self, change: _Change, part: Case) -> bool:
        trial, changed = self._trial, replace(part, commands=change.change(part.commands))
        if not trial.is_about_values:
            return trial.observe(changed, change.build).outcome is Outcome.PASS
        if change.what.changes_precision:  # It changes the types of the part's inputs.
            return True
        wrong = trial.wrong_results(part, trial.results(changed, build=change.build))
        return bool(wrong) and not any(wrong)

    def seen_to_work(self, change: _Change) -> Workaround | None:
        seen = self._seen(change)
        return replace(change.what, text=f"{change.what.text} {seen}") if seen else None

    def _seen(self, change: _Change) -> str:
        """What the whole program then does. Empty unless that is right, as far as it can be judged here."""
        trial, failing = self._trial, self._trial.failure.evaluator
        if not compiles_module(failing.reading):
            evaluator = replace(
                failing, reading=replace(failing.reading, commands=change.change(failing.reading.commands))
            )
            seen = evaluator.evaluate(change.build, seconds=trial.failure.seconds)
            return "It then passes." * (seen.outcome is Outcome.PASS)
        program = self._program()
        changed = replace(
            program, reading=replace(program.reading, commands=change.change(program.reading.commands))
        )
        form = trial.session.translate(changed.reading, change.build.version)
        compiled = changed.compile(change.build, form)
        if has_failed(compiled):
            return ""
        obstacle = changed.obstacle(change.build, form, compiled.output)
        if obstacle:
            return f"It then compiles. Its values were not checked: {obstacle}." * (not trial.executes)
        actual = changed.results_on(changed.backend, change.build)
        if not actual:
            is_ours = program.calls.generated and not trial.executes and not self._other(changed.backend)
            return (
                "It then compiles. Its values were not checked: no backend runs the generated inputs."
                * bool(is_ours)
            )
        if trial.is_about_values:
            return "It then gives the right values." * (program.judge(actual).outcome is Outcome.PASS)
        other = self._other(changed.backend)
        if not other:
            return "It then runs. No other backend does, so its values were not checked."
        if not any(actual):
            return "It then runs. It gives no values that could be checked."
        wrong = program.wrong_results(actual, other, trial.build)
        is_right = bool(wrong) and not any(wrong)
        return f"It then runs, and agrees with the {BACKENDS[other].title} backend up to rounding." * is_right

    def _program(self) -> ExecutionEvaluator:
        with self._lock:
            return self._planned

    @cached_property
    def _planned(self) -> ExecutionEvaluator:
        failing = self._trial.failure.evaluator
        if isinstance(failing, ExecutionEvaluator):
            return failing
        reading = replace(self._trial.whole, symptom=Symptom(Kind.WRONG_RESULT, Stage.RUN))
        return execution_evaluator(failing.session, reading, failing.baseline)

    def _other(self, backend: str) -> str:
        """Another backend that runs the program. Empty if there is none."""
        for other in (each for each in (CPU, VMVX) if each != backend):
            with self._lock:
                if self._planned.oracle.run_on(other, self._trial.build):
                    return other
        return ""
