"""Completes a reproducer for execution: a run command, the functions to call, and their inputs."""

import json
from dataclasses import dataclass, replace

from reproducers.execution import checks, inputs, targets
from reproducers.model import Command, Expectation, Reproducer
from reproducers.running.lab import Lab


@dataclass(frozen=True)
class Calls:
    reproducer: Reproducer  # Its last command runs the module, and names no function.
    functions: tuple[str, ...]  # An empty name leaves the choice to the runner.
    returns_pairs: bool = False  # Results alternate between actual and expected.
    generated: inputs.Inputs | None = None
    obstacle: str = ""  # Why it cannot be called.


def plan(lab: Lab, reproducer: Reproducer) -> Calls:
    compilers = targets.compiler_commands(reproducer.commands)
    run = reproducer.commands[-1]
    if run.tool not in targets.RUNNERS:
        run = Command("iree-run-module", (f"--device={targets.device_for(compilers[-1])}",))
    today = lab.translate(replace(reproducer, commands=(*compilers, run)), lab.releases[-1].version)
    named, has_inputs = today.commands[-1].values("function")[-1:], bool(today.commands[-1].values("input"))
    run = run.without("function", "entry_function")
    if run.tool == "iree-check-module":  # No wheel has it.
        run = replace(run, tool="iree-run-module")
    ready = replace(reproducer, commands=(*compilers, run))

    ir, checking = checks.as_results(reproducer.ir)
    if checking := [name for name in checking if name in named or not named]:
        return Calls(replace(ready, ir=ir), tuple(checking), returns_pairs=True)
    if named and has_inputs:
        return Calls(ready, tuple(named))

    types = _argument_types(lab, reproducer.bytecode or today.ir.encode())
    function = named[0] if named else _likeliest(types, len(today.commands[-1].values("input")))
    if has_inputs or types.get(function) == [] or (named and function not in types):
        return Calls(ready, (function,))
    generated = inputs.generate(types[function]) if function else None
    if generated is None:
        return Calls(ready, (), obstacle="no inputs could be made for it")
    # What the reporter expects holds only for the reporter's inputs.
    commands, files = (*compilers, run.plus(*generated.flags)), {**ready.files, **generated.files}
    return Calls(
        replace(ready, commands=commands, files=files, expectation=Expectation()),
        (function,),
        False,
        generated,
    )


def _argument_types(lab: Lab, source: bytes) -> dict[str, list[str]]:
    run = lab.with_bindings("function_types", source)
    return {} if run.code or run.limit else dict(json.loads(run.stdout))


def _likeliest(types: dict[str, list[str]], input_count: int) -> str:
    """The last one is usually the caller of the others."""
    fitting = (
        [name for name, arguments in types.items() if len(arguments) == input_count] if input_count else []
    )
    names = fitting or list(types)
    return "main" if "main" in names else next(reversed(names), "")
