"""Controls: set-ups under which a failing program passes, which shows that the program itself is valid."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from reproducers.builds.model import Build
from reproducers.evaluate import pipelines
from reproducers.evaluate.compiler import compiler_commands
from reproducers.evaluate.execution.program import on_backend
from reproducers.model import Command, Outcome
from reproducers.reduce.trial import Case, Trial
from rules.toolchains import CPU, VMVX, backends, makes_module, target_option

Commands = tuple[Command, ...]


@dataclass(frozen=True)
class Control:
    trial: Trial
    build: Build
    changes: str = ""  # To the commands, such as "without --cse".
    commands: Callable[[Commands], Commands] = lambda commands: commands

    def passes(self, case: Case) -> bool:
        changed = replace(case, commands=self.commands(case.commands))
        if self.trial.is_about_values:  # The control is then the reference, which says what is right.
            return bool(self.trial.right_results(case))
        return self.trial.observe(changed, self.build).outcome is Outcome.PASS

    def printed(self, case: Case) -> str:
        reading = self.trial.readable(replace(case, commands=self.commands(case.commands)))
        form = self.trial.session.translate(reading, self.build.version)
        run = self.trial.failure.evaluator.compiler(self.build).pipe(form.commands, form.ir.encode())[0]
        return run.stdout + run.output.decode(errors="replace")


def controls(trial: Trial) -> Iterator[Control]:
    """Those worth trying, the most telling first: a good build, another backend, or one pass less."""
    reference, commands = trial.reference, trial.whole.commands
    if reference and reference.backend in backends(compiler_commands(commands)[-1]):
        yield Control(trial, reference.build)
    elif not trial.is_about_values:
        yield from (Control(trial, build) for build in trial.failure.passing[:1])
    if reference:
        yield _other_backend(trial, reference.build, reference.backend)
    elif makes_module(last := compiler_commands(commands)[-1]):
        yield from (
            _other_backend(trial, trial.build, each) for each in (CPU, VMVX) if each not in backends(last)
        )
    elif trial.whole.expectation.output:
        yield from (_without_pass(trial, step.name) for step in reversed(pipelines.steps(commands)))


def _other_backend(trial: Trial, build: Build, backend: str) -> Control:
    return Control(
        trial, build, f"with {target_option(backend)}", lambda commands: on_backend(commands, backend)
    )


def _without_pass(trial: Trial, name: str) -> Control:
    return Control(
        trial, trial.build, f"without {name}", lambda commands: pipelines.without_pass(commands, name)
    )
