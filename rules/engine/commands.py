"""Applies one step to a command: its tool, its options, and the passes in its pipelines."""

import re
from collections.abc import Callable

from rules import pipelines
from rules.engine.steps import Pair, Step
from rules.model import Command, Rewrite, split_option
from rules.pipelines import PIPELINE_OPTIONS


def map_values(command: Command, options: tuple[str, ...], change: Callable[[str], str | None]) -> Command:
    """Change the values of these options where they stand. None drops the option."""
    args = []
    for arg in command.args:
        dashes, name, value = split_option(arg)
        if name not in options or not value:
            args.append(arg)
        elif (changed := change(value[1:])) is not None:
            args.append(f"{dashes}{name}={changed}")
    return Command(command.tool, tuple(args))


def _renamed(name: str, source: str, target: str) -> str | None:
    if source.endswith("*") and name.startswith(source[:-1]):
        return target.replace("*", name[len(source) - 1 :])
    return target if name == source else None


def _option(arg: str, pair: Pair) -> list[str]:
    dashes, name, value = split_option(arg)
    source, has_value, wanted = pair.source.partition("=")
    targets = _renamed(name, source, pair.target) if dashes else None
    if targets is None:
        return [arg]
    if not has_value:
        return [dashes + target + value * ("=" not in target) for target in targets.split()]
    if targets.startswith(f"{name}=") and " " not in targets:  # It may be one of a list of values.
        items = (_renamed(item, wanted, targets.partition("=")[2]) or item for item in value[1:].split(","))
        return [f"{dashes}{name}={','.join(items)}" if value else arg]
    whole = _renamed(value[1:] or "true", wanted, targets)
    return [arg] if whole is None else [dashes + target for target in whole.split()]


def _pipeline(pipeline: str, pair: Pair) -> str:
    def spell(item: pipelines.Item) -> str | None:
        targets = _renamed(item.name, pair.source, pair.target)
        if targets is None:
            return None
        passes = (target.partition("=") for target in targets.split())
        return ",".join(name + (f"{{{own}}}" if own else item.options) for name, _, own in passes)

    result = pipelines.respelt(pipeline, spell)
    if result != pipeline and not pair.target:
        result = re.sub(r"(?:^|(?<=[(,]))\s*+,|,\s*+(?=\)|$)", "", result)
    return result


def _apply(pair: Pair, command: Command) -> Command:
    if pair.table == "tool":
        return Command(pair.target, command.args) if command.tool == pair.source else command
    if not any(pair.trigger in arg for arg in command.args):
        return command
    if pair.table == "passes":
        command = map_values(command, PIPELINE_OPTIONS, lambda pipeline: _pipeline(pipeline, pair))
    return Command(command.tool, tuple(new for arg in command.args for new in _option(arg, pair)))


def apply_to_command(step: Step, command: Command, code: str) -> tuple[Command, Rewrite | None]:
    """`code` is the masked IR, as already translated: some options depend on it."""
    rule = step.rule
    if rule.tools and command.tool not in rule.tools:
        return command, None
    original, applied = command, []
    for pair in step.pairs:
        if (result := _apply(pair, command)) != command:
            applied.append(pair)
            command = result
    if transform := step.transform():
        command = transform(command, code, **rule.arguments)
    return command, step.rewrite(applied) if command != original else None
