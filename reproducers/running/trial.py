"""One reproducer, ready to be tried on any build."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from reproducers.builds.model import Build, Gap
from reproducers.execution.targets import compiler_commands, makes_module
from reproducers.model import Command, Kind, Observation, Outcome, Reproducer, Run, Stage, Translation
from reproducers.running import failures, printed
from reproducers.running.lab import Lab, as_written
from reproducers.running.pipelines import missing_anchor
from reproducers.running.tools import JIT_RUNNERS, Tools, has_failed

if TYPE_CHECKING:
    from reproducers.execution.program import Program

GAP = "could not be had"


@dataclass(frozen=True)
class Trial:
    lab: Lab
    reproducer: Reproducer
    references: tuple[Build, ...] = ()  # Whose CPU backend may say what is right, in order of trust.

    @property
    def kind(self) -> Kind | None:
        return self.reproducer.symptom.kind if self.reproducer.symptom else None

    @property
    def stage(self) -> Stage:
        return self.reproducer.symptom.stage if self.reproducer.symptom else Stage.COMPILE

    @property
    def executes(self) -> bool:
        """Whether the outcome is decided by running a compiled IREE module."""
        return self.stage is Stage.RUN and makes_module(compiler_commands(self.reproducer.commands)[-1])

    @cached_property
    def program(self) -> "Program":
        from reproducers.execution.program import Program  # It loads NumPy.

        return Program(self.lab, self.reproducer, self.references)

    @property
    def prepared(self) -> Reproducer:
        """As it is run: one that executes has its inputs, and returns what its checks compare."""
        return self.program.reproducer if self.executes else self.reproducer

    def observe(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        """Tries the build's spellings until it accepts one. `seconds` limits the deciding run."""
        try:
            if self.stage is Stage.PARSE:
                # A rewrite could remove the very construct that the parser trips over.
                seen = self.observe_form(build, as_written(self.reproducer), attempt, seconds)
                if seen.outcome is Outcome.FAIL:
                    return seen
            rejections = []
            for form in self.lab.forms(self.prepared, build):
                seen = self.observe_form(build, form, attempt, seconds)
                if seen.outcome is not Outcome.SKIP or seen.reached:
                    return seen
                rejections.append(seen)
            return rejections[0]
        except Gap as gap:
            return Observation(build.name, Outcome.SKIP, f"{GAP}: {gap}")

    def observe_form(
        self, build: Build, form: Translation, attempt: int = 0, seconds: float | None = None
    ) -> Observation:
        tools = self.tools(build)
        if not self.executes:
            tools = replace(tools, attempt=attempt, seconds=seconds)
        commands = compiler_commands(form.commands)
        run, command, source = tools.pipe(commands, self.reproducer.bytecode or form.ir.encode())
        if has_failed(run):
            seen = failures.of_compiler(tools, self.reproducer.symptom, run, command, source)
        elif anchor := form.ir and missing_anchor(commands[0], form.ir):
            detail = f"the pipeline ran on nothing: the IR has no {anchor}"
            seen = failures.observed(build.name, Outcome.SKIP, detail, run, Stage.PARSE)
        elif self.executes:
            seen = self.program.observe(build, form, run.output, attempt, seconds)
        else:
            seen = self._finished(build, form, run, command)
        return replace(seen, rewrites=form.rewrites)

    def tools(self, build: Build) -> Tools:
        needs_threads = self.stage is not Stage.RUN and self.kind in (Kind.CRASH, Kind.HANG)
        return Tools(self.lab.runner, self.lab.toolchain, build, self.reproducer.files, needs_threads)

    def _finished(self, build: Build, form: Translation, run: Run, command: Command) -> Observation:
        has_run = command.tool in JIT_RUNNERS
        reached = Stage.RUN if has_run else Stage.COMPILE if command.args else Stage.PARSE
        if self.kind and list(Stage).index(reached) < list(Stage).index(self.stage):
            return failures.observed(
                build.name, Outcome.SKIP, "the thread does not say what to run it with", run, reached
            )
        if self.kind is not Kind.WRONG_RESULT:
            return replace(failures.observed(build.name, Outcome.PASS, "", run, reached), seconds=run.seconds)
        expectation = self.reproducer.expectation
        expected, wrong = (
            self.lab.translate(replace(self.reproducer, ir=text), build.version).ir
            for text in (expectation.output, expectation.wrong_output)
        )
        text = run.stdout + run.output.decode(errors="replace")
        outcome, detail = printed.judge(text, expected, wrong, form.ir, is_ir=not has_run)
        return failures.observed(build.name, outcome, detail, replace(run, stdout=text), reached)
