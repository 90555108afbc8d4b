"""The nesting of pass pipelines."""

import re
from itertools import groupby

from rules import pipelines
from rules.engine.commands import map_values
from rules.engine.text import name_pattern
from rules.model import Command, split_option
from rules.tokens import MAX_NESTING, split_list

_OPTION = ("pass-pipeline", "p")
_LEVELS = ("hal.executable.variant", "builtin.module", "func.func")
_CONFIGURE_ONLY = re.compile(r"lower-executable-target(-pass|)\{test-lowering-configuration(?:=true)?\}")
_PADDING_SIZE = "iree-flow-linalg-ops-padding-size"


def anchor(command: Command, code: str) -> Command:
    if command.values("no-implicit-module"):
        return command
    return map_values(
        command,
        _OPTION,
        lambda text: (
            f"builtin.module({text})" if pipelines.body(text, "builtin.module", "any") is None else text
        ),
    )


def unanchor(command: Command, code: str) -> Command:
    def unwrap(pipeline: str) -> str:
        body = pipelines.body(pipeline, "builtin.module")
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
        lambda text: pipelines.respelt(text, lambda item: merged.get(item.name, item.name) + item.options),
    )


def _nested(pipeline: str, parent: str, anchors: dict[str, str]) -> str:
    def nest(item: str) -> str:
        name = re.split(r"[({]", item, maxsplit=1)[0].strip()
        if (body := pipelines.body(item, name)) is not None:
            return f"{name}({_nested(body, name, anchors)})"
        if name in anchors and parent in _LEVELS:
            for level in reversed(_LEVELS[_LEVELS.index(parent) + 1 : _LEVELS.index(anchors[name]) + 1]):
                item = f"{level}({item})"
        return item

    items = split_list(pipeline) if pipeline.count("(") <= MAX_NESTING else []
    nested = list(map(nest, items))
    return ", ".join(nested) if nested != items else pipeline


def nest(command: Command, code: str, **anchors: str) -> Command:
    """Move passes down to the op that they now run on. `anchors` names it for each pass."""
    return map_values(command, _OPTION, lambda pipeline: _nested(pipeline, "", anchors))


def match_function_ops(command: Command, code: str, function: str) -> Command:
    """Preprocessing sees functions as `function` ops, and a pipeline for the other kind runs on nothing."""
    return map_values(
        command,
        ("iree-preprocessing-pass-pipeline",),
        lambda pipeline: re.sub(r"\b(?:func|util)\.func(?=\s*\()", function, pipeline),
    )


def options_to_preprocessing(command: Command, code: str) -> Command:
    size = "".join(f"{{pad-size={size}}}" for size in command.values(_PADDING_SIZE)[-1:])
    passes = {
        "iree-flow-enable-conv-img2col-transform": "iree-preprocessing-convert-conv2d-to-img2col",
        "iree-flow-enable-padding-linalg-ops": f"iree-preprocessing-pad-linalg-ops{size}",
    }
    enabled = [name for option, name in passes.items() if {"", "true", "1"} & set(command.values(option))]
    command = command.without(*passes, _PADDING_SIZE)
    pipeline = f"--iree-preprocessing-pass-pipeline=builtin.module(func.func({','.join(enabled)}))"
    return command.plus(pipeline) if enabled else command


def select_strategy_only(command: Command, code: str) -> Command:
    """An option that stopped lowering once it had chosen a strategy became a pass of its own."""
    return map_values(
        command, _OPTION, lambda pipeline: _CONFIGURE_ONLY.sub(r"select-lowering-strategy\1", pipeline)
    )


def respell_pass_options(command: Command, code: str, **spellings: str) -> Command:
    """Each is a whole `name=value` among a pass's options, in a pipeline or after its own flag."""
    words = re.compile(rf"(?<=[ {{=])(?:{'|'.join(map(re.escape, spellings))})(?![\w-])")
    return Command(
        command.tool, tuple(words.sub(lambda word: spellings[word[0]], arg) for arg in command.args)
    )
