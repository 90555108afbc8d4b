"""Completes a reading for execution: a run command, the functions to call, and their inputs."""

import json
from dataclasses import dataclass, replace

from reproducers.evaluate.compiler import Compiler, compiler_commands
from reproducers.evaluate.execution import checks, inputs, targets
from reproducers.evaluate.session import Session, input_of
from reproducers.model import Assumed, Command, Expectation, Reading
from rules.toolchains import IREE, ToolRole, is_runner

RUNNER = IREE.tool(ToolRole.RUNNER)
CHECK_OPTION = "expected_output"


@dataclass(frozen=True)
class Calls:
    functions: tuple[str, ...]  # An empty name leaves the choice to the runner.
    returns_pairs: bool = False  # Results alternate between actual and expected.
    generated: inputs.Inputs | None = None
    obstacle: str = ""  # Why it cannot be called.

    def commands(self, run: Command) -> list[Command]:
        """The run command once for each function to call."""
        return [run.plus(f"--function={name}") if name else run for name in self.functions or [""]]


def plan(session: Session, reading: Reading) -> tuple[Reading, Calls]:
    """The reading's last command then runs the module, and names no function."""
    compilers, run = compiler_commands(reading.commands), reading.commands[-1]
    if not is_runner(run):
        run = Command(RUNNER, (f"--device={targets.default_device(compilers[-1])}",))
    today = session.translate_text(reading.ir, (*compilers, run), session.bindings().version)
    named, given = today.commands[-1].values("function")[-1:], today.commands[-1].values("input")
    run = run.without("function", "entry_function")
    if run.tool == "iree-check-module":  # No wheel has it.
        run = replace(run, tool=RUNNER)
    ready = replace(reading, commands=(*compilers, run))

    ir, checking = checks.as_results(reading.ir)
    if checking := [name for name in checking if name in named or not named]:
        return replace(ready, ir=ir), Calls(tuple(checking), returns_pairs=True)
    if named and given:
        return ready, Calls(tuple(named))

    source = input_of(reading, today)
    if reading.model:
        source = Compiler(session, session.bindings(), reading.files).run(compilers[0], source).output
    types = _argument_types(session, source)
    function = named[0] if named else _likeliest(types, len(given))
    if not named and len(types) > 1:
        ready = ready.assuming(
            Assumed.GUESSED_FUNCTION, f"The thread names no function, so @{function} was called."
        )
    if given or types.get(function) == [] or (named and function not in types):
        return ready, Calls((function,))
    generated = inputs.generate(types[function], source) if function else None
    if generated is None:
        return ready, Calls((), obstacle="no inputs could be made for it")
    # What the reporter expects holds only for the reporter's inputs.
    ready = replace(
        ready.assuming(
            Assumed.GENERATED_INPUTS, "The thread gives no usable inputs, so they were generated."
        ),
        commands=(*compilers, run.without(CHECK_OPTION).plus(*generated.flags)),
        files={**ready.files, **generated.files},
        expectation=Expectation(right_backend=reading.expectation.right_backend),
    )
    return ready, Calls((function,), generated=generated)


def _argument_types(session: Session, source: bytes) -> dict[str, list[str]]:
    run = session.with_bindings("function_types", source)
    return {} if run.code or run.limit else dict(json.loads(run.stdout))


def _likeliest(types: dict[str, list[str]], input_count: int) -> str:
    """The last one is usually the caller of the others."""
    fitting = [name for name, arguments in types.items() if input_count and len(arguments) == input_count]
    names = fitting or list(types)
    return "main" if "main" in names else next(reversed(names), "")
