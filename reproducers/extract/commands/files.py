"""Gives a reading the files that its options name, or leaves those options out and says so."""

from dataclasses import replace
from typing import NamedTuple

from reproducers.extract.commands.options import FILE_OPTIONS, Invocation, read_invocation
from reproducers.extract.document import Document
from reproducers.extract.text.blocks import decode
from reproducers.model import Assumed, Assumption, Command, Reading
from rules.model import option_name


class _Resolved(NamedTuple):
    command: Command
    files: dict[str, bytes]
    assumptions: list[Assumption]


def with_files(reading: Reading, document: Document) -> Reading:
    resolved = [_resolved(command, document) for command in reading.commands]
    return replace(
        reading,
        commands=tuple(each.command for each in resolved),
        files={name: content for each in resolved for name, content in each.files.items()},
        assumptions=(
            *reading.assumptions,
            *(assumption for each in resolved for assumption in each.assumptions),
        ),
    )


def with_flag_files(invocation: Invocation, document: Document) -> Invocation:
    """Spells out the flag files that the thread brings, so that nothing in them is inferred again."""
    tool, assumptions = invocation.command.tool, list(invocation.assumptions)
    args: list[str] = []
    for arg in invocation.command.args:
        content = document.file(arg.rpartition("=")[2]) if option_name(arg) == "flagfile" else None
        flags = [line.strip() for line in decode(content).splitlines()] if content else []
        if flags and (listed := read_invocation(tool, [flag for flag in flags if flag.startswith("-")])):
            args += listed.command.args
            assumptions += listed.assumptions
        else:
            args.append(arg)
    return replace(invocation, command=Command(tool, tuple(args)), assumptions=tuple(assumptions))


def _resolved(command: Command, document: Document) -> _Resolved:
    args: list[str] = []
    files: dict[str, bytes] = {}
    assumptions: list[Assumption] = []
    for arg in command.args:
        option = option_name(arg)
        name = arg.rpartition("=")[2].partition("@")[0]  # As in `scope=weights.irpa` and `spec.mlir@entry`.
        content = document.file(name) if FILE_OPTIONS.fullmatch(option) else b""
        if content is None or option == "flagfile":
            text = f"--{option} was left out, since the thread does not bring {name}."
            assumptions.append(Assumption(Assumed.DROPPED_FLAG, text))
        else:
            args.append(arg)
            files |= {name: content} if content else {}
    return _Resolved(Command(command.tool, tuple(args)), files, assumptions)
