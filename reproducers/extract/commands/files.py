"""Gives a reading the files that its options name, or leaves those options out and says so."""

from dataclasses import replace
from typing import NamedTuple

from reproducers.extract.commands.options import FILE_OPTIONS, read_invocation
from reproducers.extract.document import Document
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


def _resolved(command: Command, document: Document, may_nest: bool = True) -> _Resolved:
    args: list[str] = []
    files: dict[str, bytes] = {}
    assumptions: list[Assumption] = []
    for arg in command.args:
        option = option_name(arg)
        name = arg.rpartition("=")[2].partition("@")[0]  # As in `scope=weights.irpa` and `spec.mlir@entry`.
        content = document.file(name) if FILE_OPTIONS.fullmatch(option) else b""
        if content is None or (option == "flagfile" and not may_nest):
            text = f"--{option} was left out, since the thread does not bring {name}."
            assumptions.append(Assumption(Assumed.DROPPED_FLAG, text))
        elif option == "flagfile":
            lines = (line.strip() for line in content.decode(errors="replace").splitlines())
            if listed := read_invocation(command.tool, [line for line in lines if line.startswith("-")]):
                inner = _resolved(listed.command, document, may_nest=False)
                args += inner.command.args
                files |= inner.files
                assumptions += [*listed.assumptions, *inner.assumptions]
        else:
            args.append(arg)
            files |= {name: content} if content else {}
    return _Resolved(Command(command.tool, tuple(args)), files, assumptions)
