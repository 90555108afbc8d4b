"""Mends commands whose option or pass a build does not know, where no rewrite rule does."""

import difflib
import re
from collections.abc import Collection

from reproducers.model import Command, Observation
from rules import pipelines
from rules.engine.commands import map_values
from rules.model import option_name, split_option

_REJECTED = re.compile(r"(?:flag --|pass )([\w-]+)")
_SUGGESTION = re.compile(r"Unknown command line argument '-+([\w-]+).*Did you mean '-+([\w-]+)", re.DOTALL)


def mended(commands: tuple[Command, ...], *changes: tuple[str, str]) -> tuple[Command, ...]:
    """With each option given its new name, or left out where that is empty."""
    for old, new in changes:
        commands = renamed(commands, old, new) if new else tuple(each.without(old) for each in commands)
    return commands


def rejected_name(seen: Observation) -> str:
    """The option or pass that the build does not know, or ""."""
    name = _REJECTED.fullmatch(seen.unknown_syntax)
    return name[1] if name and " option: " not in seen.log else ""


def mistyped(seen: Observation) -> tuple[str, str] | None:
    """A rejected option and the one that the tool suggests, if they are one letter apart."""
    suggestion = _SUGGESTION.search(seen.log) if seen.unknown_syntax else None
    if not suggestion:
        return None
    typed, meant = suggestion.groups()
    changes = [line for line in difflib.ndiff(typed, meant) if line[0] in "+-"]
    return (typed, meant) if len(changes) <= 1 + (len(typed) == len(meant)) else None


def new_name(name: str, known: Collection[str]) -> str:
    """The one known name that differs from `name` only in its first words, or "".

    Options and passes move between namespaces: `iree-flow-fuse-multi-use` became
    `iree-dispatch-creation-fuse-multi-use`, and `convert-to-spirv` became `test-convert-to-spirv`.
    """
    words = _words(name)
    namespace = 2 if words[0] == "iree" else 1
    for kept in (words, words[namespace:]):
        alike = [each for each in known if _words(each)[-len(kept) :] == kept] if len(kept) > 1 else []
        if alike := [each for each in alike if len(_words(each)) <= len(kept) + namespace + 1]:
            return alike[0] if len(alike) == 1 else ""
    return ""


def renamed(commands: tuple[Command, ...], old: str, new: str) -> tuple[Command, ...]:
    def rename(arg: str) -> str:
        dashes, name, value = split_option(arg)
        return f"{dashes}{new}{value}" if name == old else arg

    def in_pipeline(pipeline: str) -> str:
        return pipelines.respelt(pipeline, lambda item: new + item.options if item.name == old else None)

    plain = (Command(command.tool, tuple(map(rename, command.args))) for command in commands)
    return tuple(map_values(command, pipelines.PIPELINE_OPTIONS, in_pipeline) for command in plain)


def names_in(commands: tuple[Command, ...]) -> set[str]:
    return {option_name(arg) for command in commands for arg in command.args}


def _words(name: str) -> list[str]:
    return name.removesuffix("-pass").split("-")
