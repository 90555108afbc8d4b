"""The passes that commands run, and whether they have anything to run on: an empty run also exits 0."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from reproducers.model import Command
from rules import pipelines
from rules.model import split_option
from rules.toolchains import ToolRole, role_of

_SPARE_COMMA = re.compile(r"(?<=[(=])(?:\s*,)+|,(?=\s*(?:[,)]|$))")
_ALWAYS_THERE = ("builtin.module", "any")


class Step(NamedTuple):
    """One pass of a chain of commands."""

    name: str
    command: int
    arg: int
    span: tuple[int, int] | None = None  # Where it stands in a textual pipeline. None for a flag of its own.


def steps(commands: Sequence[Command]) -> list[Step]:
    """In the order in which they run."""
    found = []
    for at, command in enumerate(commands):
        for place, arg in enumerate(command.args if role_of(command) is ToolRole.OPTIMIZER else ()):
            _, name, value = split_option(arg)
            if name in pipelines.PIPELINE_OPTIONS:
                found += [Step(item.name, at, place, item.span) for item in pipelines.passes(value)]
            elif not pipelines.NO_PASS.fullmatch(name):
                found.append(Step(name, at, place))
    return found


def without(commands: Sequence[Command], gone: Collection[Step]) -> tuple[Command, ...]:
    def kept(at: int, place: int, arg: str) -> Iterator[str]:
        spans = {step.span for step in gone if (step.command, step.arg) == (at, place)}
        dashes, name, value = split_option(arg)
        if spans and None not in spans:
            rest = pipelines.respelt(value, lambda item: "" if item.span in spans else None)
            yield dashes + name + _SPARE_COMMA.sub("", rest)
        elif not spans:
            yield arg

    return tuple(
        Command(
            command.tool, tuple(new for place, arg in enumerate(command.args) for new in kept(at, place, arg))
        )
        for at, command in enumerate(commands)
    )


def without_pass(commands: Sequence[Command], name: str) -> tuple[Command, ...]:
    return without(commands, [step for step in steps(commands) if step.name == name])


def missing_anchor(command: Command, ir: str) -> str:
    """The op that keeps every pass of the command from running, because the IR has none."""
    has_op = cache(partial(_has_op, ir))
    missing = [
        next((anchor for anchor in each.anchors if not has_op(anchor)), "")
        for pipeline in command.values("pass-pipeline")
        for each in pipelines.passes(pipeline)
    ]
    return missing[0] if missing and all(missing) else ""


def _has_op(ir: str, name: str) -> bool:
    spelt = r"(?:func\.|builtin\.)?func" if name in ("func.func", "builtin.func", "func") else re.escape(name)
    return name in _ALWAYS_THERE or bool(re.search(rf'(?<![\w.#!]){spelt}(?:"\s*\(|\s+(?!=))', ir))
