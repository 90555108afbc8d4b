"""The nesting of pass pipelines."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import groupby

from rules import pipelines
from rules.engine.commands import map_values
from rules.engine.text import name_pattern
from rules.model import Command, split_option
from rules.tokens import MAX_NESTING, split_list

_OPTION = ("pass-pipeline", "p")
_LEVELS = ("hal.executable.variant", "builtin.module", "func.func")
_CONFIGURE_ONLY = re.compile(r"lower-executable-target(-pass|)\{test-lowering-configuration(?:=true)?\}")
_PASS_OPTION = re.compile(r"(?:[^\s{]|\{[^{}]*\})+")
_RECONCILE = "iree-codegen-reconcile-translation-info"
_RESOLVE_HINTS = "iree-codegen-resolve-workgroup-count-hints"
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


def nest(command: Command, code: str, **anchors: str) -> Command:
    """Move passes down to the op that they now run on. `anchors` names it for each pass."""

    def nested(parent: str, item: str) -> str:
        if _name(item) in anchors and parent in _LEVELS:
            levels = _LEVELS[_LEVELS.index(parent) + 1 : _LEVELS.index(anchors[_name(item)]) + 1]
            return "".join(f"{level}(" for level in levels) + item + ")" * len(levels)
        return item

    def change(anchor: str, items: list[str]) -> list[str]:
        return [_anchored(anchor, (nested(anchor, item) for item in items))]

    return map_values(command, _OPTION, lambda pipeline: _regrouped(pipeline, change))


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


def _flags_as_pipeline(command: Command, names: Collection[str]) -> Command:
    """One of these passes, given as a flag, moves into a pipeline. Flags that may be passes prevent that."""
    flags = [arg for arg in command.args if not pipelines.NO_PASS.fullmatch(split_option(arg)[1])]
    found = {split_option(flag)[1] for flag in flags}
    if found.isdisjoint(names) or not found <= {*names, "canonicalize", "cse"}:
        return command
    passes = (name + f"{{{value[1:]}}}" * bool(value) for _, name, value in map(split_option, flags))
    args = [arg for arg in command.args if arg not in flags]
    args.insert(command.args.index(flags[0]), f"--pass-pipeline=builtin.module({', '.join(passes)})")
    return Command(command.tool, tuple(args))


def nest_in_functions(command: Command, code: str, passes: str) -> Command:
    """Passes that ran on any op and now need a function, which a flag cannot say."""
    return nest(
        _flags_as_pipeline(command, passes.split()), code, **dict.fromkeys(passes.split(), "func.func")
    )


def _regrouped(pipeline: str, change: Callable[[str, list[str]], list[str]]) -> str:
    """Passes each anchor and its items, innermost first, through `change`, which gives what replaces them."""

    def regroup(item: str) -> list[str]:
        name = _name(item)
        if (body := pipelines.body(item, name)) is None:
            return [item]
        inner = [new for each in split_list(body) for new in regroup(each)]
        result = change(name, inner)
        return [item] if result == [_anchored(name, split_list(body))] else result

    items = split_list(pipeline) if pipeline.count("(") <= MAX_NESTING else []
    regrouped = [new for item in items for new in regroup(item)]
    return ", ".join(regrouped) if regrouped != items else pipeline


def _name(item: str) -> str:
    return re.split(r"[({]", item, maxsplit=1)[0].strip()


def _anchored(anchor: str, items: Iterable[str]) -> str:
    return f"{anchor}({', '.join(items)})"


def lift_out_of_functions(command: Command, code: str, passes: str) -> Command:
    """Passes that ran on each function and now run on the module. Their neighbours stay where they were."""

    def change(anchor: str, items: list[str]) -> list[str]:
        if anchor not in ("func.func", "util.func") or not items:
            return [_anchored(anchor, items)]
        runs = groupby(items, lambda item: _name(item) in passes.split())
        return [new for is_lifted, run in runs for new in (run if is_lifted else [_anchored(anchor, run)])]

    return map_values(command, _OPTION, lambda pipeline: _regrouped(pipeline, change))


def precede(command: Command, code: str, **needed: str) -> Command:
    """`needed` gives, for each pass, one that it used to run itself and that must now come before it."""

    def change(pipeline: str) -> str:
        present = {item.name for item in pipelines.passes(pipeline)}
        missing = {name: first for name, first in needed.items() if first not in present}
        return pipelines.respelt(
            pipeline,
            lambda item: f"{missing[item.name]}, {item.name}{item.options}" if item.name in missing else None,
        )

    return map_values(command, _OPTION, change)


def reconcile_through_dispatch_config(command: Command, code: str) -> Command:
    """The passes that set an export's sizes now run in its module, between two that carry them in and out."""

    def change(anchor: str, items: list[str]) -> list[str]:
        result: list[str] = []
        for is_moved, run in groupby(items, lambda item: _name(item) in (_RECONCILE, _RESOLVE_HINTS)):
            passes = list(run)
            if is_moved and anchor == "hal.executable.variant":
                passes[:0] = [_RECONCILE] * (_RECONCILE not in map(_name, items))
                passes += [_RESOLVE_HINTS] * (_RESOLVE_HINTS not in map(_name, items))
                inner = _anchored("builtin.module", passes)
                passes = [
                    "iree-codegen-create-dispatch-config",
                    inner,
                    "iree-codegen-propagate-dispatch-config",
                ]
            result += passes
        return [_anchored(anchor, result)]

    return map_values(command, _OPTION, lambda pipeline: _regrouped(pipeline, change))


def _with_pass_options(command: Command, name: str, change: Callable[[list[str]], list[str]]) -> Command:
    """Changes the options of one pass, in a pipeline or after its own flag."""

    def in_pipeline(item: pipelines.Item) -> str | None:
        old = _PASS_OPTION.findall(item.options[1:-1])
        if item.name != name or (new := change(old)) == old:
            return None
        return name + f"{{{' '.join(new)}}}" * bool(new)

    def as_flag(arg: str) -> str:
        dashes, flag, value = split_option(arg)
        old = _PASS_OPTION.findall(value[1:])
        if flag != name or (new := change(old)) == old:
            return arg
        return dashes + name + f"={' '.join(new)}" * bool(new)

    command = Command(command.tool, tuple(map(as_flag, command.args)))
    return map_values(command, _OPTION, lambda pipeline: pipelines.respelt(pipeline, in_pipeline))


def drop_pass_options(command: Command, code: str, **options: str) -> Command:
    """`options` lists, for each pass, those that it no longer has."""

    def kept(gone: list[str], old: list[str]) -> list[str]:
        return [option for option in old if option.partition("=")[0] not in gone]

    for name, gone in options.items():
        command = _with_pass_options(command, name, partial(kept, gone.split()))
    return command


def flags_to_pass_options(command: Command, code: str, **places: str) -> Command:
    """`places` gives, for each flag, the pass that now takes it and its name there."""

    def with_option(option: str, old: list[str]) -> list[str]:
        return [*old, option]

    for flag, place in places.items():
        name, option = place.split()
        for value in command.values(flag)[-1:]:
            moved = _with_pass_options(
                command, name, partial(with_option, option + f"={value}" * bool(value))
            )
            command = moved.without(flag) if moved != command else command
    return command
