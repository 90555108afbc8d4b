"""What the search knows of running a reading: one method that gives an outcome for a build."""

from typing import Protocol

from reproducers.builds.model import Build
from reproducers.evaluate.compiler import compiler_commands
from reproducers.evaluate.compiling import Baseline, CompileEvaluator
from reproducers.evaluate.output import OutputEvaluator
from reproducers.evaluate.session import Session
from reproducers.model import Kind, Observation, Reading, Stage
from rules.toolchains import makes_module
lazy from reproducers.evaluate.execution.program import execution_evaluator


class Evaluator(Protocol):
    def evaluate(self, build: Build, attempt: int = 0, seconds: float | None = None) -> Observation:
        """`attempt` sets a repeat apart from the run before it, and `seconds` limits the deciding run."""


def evaluator_for(session: Session, reading: Reading, baseline: Baseline) -> CompileEvaluator:
    """The evaluator for the stage and kind of the reported failure. Its own `reading` is complete."""
    if reading.stage is Stage.RUN and compiles_module(reading):
        return execution_evaluator(session, reading, baseline)
    kind = OutputEvaluator if reading.kind is Kind.WRONG_RESULT else CompileEvaluator
    return kind(session, reading, baseline)


def compiles_module(reading: Reading) -> bool:
    return makes_module(compiler_commands(reading.commands)[-1])
