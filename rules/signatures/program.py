"""Signatures that rest on the program and its commands, where the log says too little."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rules import pipelines, toolchains
from rules.model import Command, Kind, Signature, Stage
from rules.signatures.failure import ORDINARY_TYPES, class_of, element_types
from rules.signatures.signature import shortened, signature_id
from rules.signatures.tables import Source, classes, renamed, wording

SHOWN_OPS = 3

_NOT_A_PASS = (
    r"mlir-|allow-unregistered|split-input|verify-|no-implicit|debug|o$|iree-(?:hal-target|gpu-test-target)"
)
# An op starts a line or a region, or follows its results. An attribute's name is followed by `=`,
# and a weight's by its data.
_OP = r"""(?m)(?:^[ \t]*|(?<=[={]) ?)"?([a-z_]\w*\.[A-Za-z][\w.]*+)"?+(?! ?[=<,}]|: ")"""


def describe(kind: Kind, stage: Stage, ir: str, commands: Sequence[Command]) -> Signature:
    """The signature of a failure that leaves no log, such as a hang or a wrong value."""
    sources = {
        Kind.HANG: Source.HANG,
        Kind.WRONG_RESULT: Source.VALUES,
        Kind.CRASH: Source.CRASH,
        Kind.RUNTIME_ERROR: Source.STATUS,
    }
    entry = class_of(sources.get(kind, Source.ERROR))
    is_runtime = stage is Stage.RUN and kind is not Kind.WRONG_RESULT
    general = Signature(
        id=signature_id(kind, stage),
        title=entry.title or kind.replace("-", " "),
        category=entry.name,
        kind=kind,
        stage=stage,
        component="runtime" if is_runtime else entry.component,
        explanation=entry.explanation,
        specific=False,
    )
    return sharpen(general, ir, commands)


def sharpen(signature: Signature, ir: str, commands: Sequence[Command]) -> Signature:
    """Adds the route, ops and element types to a signature that unrelated bugs share."""
    if signature.specific or not ir.strip():
        return signature
    where = route(commands)
    if any(entry.name == signature.category and entry.shared_by == "target" for entry in classes()):
        ops, types = [], []
        where += [value for command in commands for value in _chips(command)]
    else:
        ops = characteristic_ops(ir)
        types = _held_types(ir)
    shown = ", ".join(ops[:SHOWN_OPS]) + (", …" if len(ops) > SHOWN_OPS else "")
    unusual = ", ".join(unusual_types(ir)) if types else ""
    is_pass_named = (
        len(where) == 1 and bool(signature.failing_pass) and signature.failing_pass in signature.title
    )
    on = "" if is_pass_named else ", ".join(where)
    details = [shown and f"with {shown}", unusual and f"({unusual})", on and f"on {on}"]
    return replace(
        signature,
        id=signature_id(signature.id, *where, *sorted(ops), *types),
        title=shortened(" ".join([signature.title, *(detail for detail in details if detail)])),
        ops=tuple(dict.fromkeys([*signature.ops, *ops])),
        specific=bool(ops or where),
    )


def characteristic_ops(ir: str) -> list[str]:
    """The ops that not every program has, with the plainest ones last."""
    found = set(re.findall(_OP, re.sub(r"//.*", "", ir)))
    if "torch.operator" in found:
        found = found - {"torch.operator"} | set(re.findall(r'torch\.operator "([\w.]+)"', ir))
    ops = {op for op in map(renamed, found) if not re.search(wording().boilerplate_ops, op)}
    return sorted(ops, key=lambda op: (op.startswith("arith.") or op in wording().catch_all_ops, op))


def unusual_types(ir: str) -> list[str]:
    return [name for name in _held_types(ir) if name not in ORDINARY_TYPES]


def route(commands: Sequence[Command]) -> list[str]:
    """The backends that are compiled for, or else the passes that are run."""
    if targets := {backend for command in commands for backend in toolchains.backends(command)}:
        return sorted(targets)
    passes = []
    for command in commands:
        if command.tool.endswith(("-opt", "-translate")):
            for argument in command.args:
                name, _, value = argument.lstrip("-").partition("=")
                if name == "pass-pipeline":
                    passes += [each.name for each in pipelines.passes(value)]
                elif not re.match(_NOT_A_PASS, name):
                    passes.append(name)
    return list(dict.fromkeys(passes))


def _held_types(ir: str) -> list[str]:
    """The element types of tensors, vectors and buffers, without those of index lists in attributes."""
    shaped = re.findall(r"(?<!> : )(?:tensor|vector|memref)<[^<>\n]{1,200}", ir)
    return sorted(element_types(" ".join(set(shaped))))


def _chips(command: Command) -> list[str]:
    pairs = (argument.partition("=") for argument in command.args)
    return [value for flag, _, value in pairs if flag.endswith(("-target", "-triple", "-chip", "-arch"))]
