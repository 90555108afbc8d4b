"""Commands as a person would type them, quoted so that pasting them runs only the named tools."""

import shlex
from collections.abc import Sequence

from reproducers.evaluate.compiler import compiler_commands
from reproducers.model import Command
from rules.toolchains import ToolRole, is_runner, makes_module, role_of

MODEL = "repro.onnx"
# Options that make a compiler run or load a program. The sandbox contains them; a terminal would not.
_RUNS_PROGRAMS = (
    "preprocess-executables",
    "plugin",
    "linker",
    "-path",
    "substitute",
    "dump-",
    "shared-libs",
    "reproducer",
    "flagfile",
)


def command_line(commands: Sequence[Command], source: str = "repro.mlir", module: str = "repro.vmfb") -> str:
    """`source` and `module` are written as they are, so that they can be `%s` or a variable."""
    compilers = compiler_commands(commands)
    if role_of(compilers[0]) is ToolRole.IMPORTER:
        return f"{_words(compilers[0], MODEL)} -o {source}\n{command_line(commands[1:], source, module)}"
    piped = [_words(command, source if at == 0 else "-") for at, command in enumerate(compilers)]
    lines = [" | ".join(piped) + (f" -o {module}" if makes_module(compilers[-1]) else "")]
    lines += [_words(command, f"--module={module}") for command in commands if is_runner(command)]
    return "\n".join(lines)


def safe_args(command: Command) -> list[str]:
    return [arg for arg in command.args if not _could_run_a_program(arg)]


def _words(command: Command, first: str) -> str:
    return " ".join([shlex.quote(command.tool), first, *map(shlex.quote, safe_args(command))])


def _could_run_a_program(arg: str) -> bool:
    name, _, value = arg.partition("=")
    if name.lstrip("-") == "shared-libs":
        return not all(library.startswith("libmlir_") and "/" not in library for library in value.split(","))
    return not name.startswith("-") or any(part in name for part in _RUNS_PROGRAMS)
