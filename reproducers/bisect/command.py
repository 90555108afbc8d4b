"""Reads a plain compiler command, so that it can be translated for each build."""

import re
from collections.abc import Sequence
from pathlib import Path

from reproducers.extract.commands.options import FILE_OPTIONS, bare_name, is_option, read_invocation
from reproducers.extract.text.blocks import decode
from reproducers.model import Assumed, Command, InputError, Reading
from rules.model import option_name
from rules.tokens import BYTECODE
from rules.toolchains import IREE, TOOLS, ToolRole, makes_module

_READ_IR = (ToolRole.COMPILER, ToolRole.OPTIMIZER, ToolRole.TRANSLATOR, ToolRole.JIT)


def read_command(argv: Sequence[str], run_flags: Sequence[str] = ()) -> Reading | None:
    """None for any other command, and for one that would not be the same without the user's own machine.

    `run_flags` are those of a run of the module that the command compiles.
    """
    invocation = read_invocation(argv[0], argv[1:]) if TOOLS.get(argv[0]) in _READ_IR else None
    if invocation is None or any(each.code is Assumed.DROPPED_FLAG for each in invocation.assumptions):
        return None
    commands = [invocation.command]
    sources = [
        Path(word) for word in argv[1:] if not is_option(word) and bare_name(word) == invocation.source
    ]
    if not sources or invocation.source in ("", "-"):
        raise InputError(f"The {argv[0]} command needs the name of a file to read.")
    if run_flags:
        run = read_invocation(IREE.tool(ToolRole.RUNNER), run_flags)
        if run is None or run.assumptions or not makes_module(invocation.command):
            raise InputError(
                "--run-flags are for a module from iree-compile: its function, inputs and device."
            )
        commands.append(run.command)
    content = _content(sources[0])
    is_bytecode = content.startswith(BYTECODE)
    return Reading(
        ir="" if is_bytecode else decode(content),
        commands=tuple(commands),
        symptom=None,
        origin=str(sources[0]),
        files={path.name: _content(path) for path in _named_files(Command("", (*argv[1:], *run_flags)))},
        bytecode=content if is_bytecode else b"",
        assumptions=invocation.assumptions,
    )


def _named_files(command: Command) -> list[Path]:
    """As in `--parameters=scope=weights.irpa`, `--...-library=spec.mlir@entry` and `--input=@a.npy`."""
    paths = []
    for arg, following in zip(command.args, [*command.args[1:], ""], strict=True):
        value = arg.rpartition("=")[2] if "=" in arg else following
        if is_option(arg) and FILE_OPTIONS.fullmatch(option_name(arg)):
            paths.append(Path(value.partition("@")[0]))
        elif is_option(arg) and re.match(r"@.", value):
            paths.append(Path(value[1:]))
    return paths


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
