"""The nesting of pass pipelines."""

import re
from itertools import groupby

from rules.engine.commands import map_values, split_option
from rules.engine.text import name_pattern
from rules.model import Command
from rules.tokens import split_list

_OPTION = ("pass-pipeline", "p")


def _body(pipeline: str, *anchors: str) -> str | None:
    """What is inside the pipeline, if all of it is nested under one of the anchors."""
    anchor, bracket, rest = pipeline.strip().partition("(")
    wrapped = bracket and anchor.strip() in anchors and len(split_list(pipeline)) == 1
    return rest[:-1] if wrapped else None


def anchor(command: Command, code: str) -> Command:
    if command.values("no-implicit-module"):
        return command
    return map_values(
        command,
        _OPTION,
        lambda text: f"builtin.module({text})" if _body(text, "builtin.module", "any") is None else text,
    )


def unanchor(command: Command, code: str) -> Command:
    def unwrap(pipeline: str) -> str:
        body = _body(pipeline, "builtin.module")
        # Under the old convention, one `builtin.module(...)` names the modules inside the top one.
        nested = len(name_pattern(["module", "builtin.module"]).findall(code)) > 1
        return pipeline if body is None or (nested and "builtin.module" not in body) else body

    return map_values(command, _OPTION, unwrap)


def merge_passes(command: Command, code: str, **merged: str) -> Command:
    """Rename passes of which several become one, and run that one once where they were neighbours."""

    def rename(arg: str) -> str:
        dashes, name, value = split_option(arg)
        return dashes + merged.get(name, name) + value

    args: list[str] = []
    for arg, repeats in groupby(map(rename, command.args)):
        args += [arg] if split_option(arg)[1] in merged.values() else repeats
    return map_values(
        Command(command.tool, tuple(args)),
        _OPTION,
        lambda text: re.sub(r"[\w-]+", lambda match: merged.get(match.group(), match.group()), text),
    )
