"""Reads textual pass pipelines, such as `builtin.module(func.func(cse, canonicalize{top-down=false}))`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rules.tokens import split_list

PIPELINE_OPTIONS = ("pass-pipeline", "p", "iree-preprocessing-pass-pipeline")
# Options of an optimizer that run no pass.
NO_PASS = re.compile(
    r"split-input-file|verify-[\w-]+|allow-unregistered-dialect|mlir-.*|no-implicit-module|iree-gpu-test-target"
)

_PART = re.compile(r"(?P<name>[\w.-]+)(?P<options>\{(?:[^{}]|\{[^{}]*\})*\})?(?P<opens>(?=\s*\())?|\)")


class Item(NamedTuple):
    """A pass, or an anchor: the op that the items in its brackets run on."""

    name: str
    options: str  # With their braces.
    is_anchor: bool
    anchors: tuple[str, ...]  # Those around it, outermost first.
    span: tuple[int, int]


def items(pipeline: str) -> Iterator[Item]:
    anchors: list[str] = []
    for part in _PART.finditer(pipeline):
        if part["name"]:
            is_anchor = part["opens"] is not None
            yield Item(part["name"], part["options"] or "", is_anchor, tuple(anchors[:100]), part.span())
            anchors += [part["name"]] * is_anchor
        elif anchors:
            anchors.pop()


def passes(pipeline: str) -> list[Item]:
    return [item for item in items(pipeline) if not item.is_anchor]


def respelt(pipeline: str, spell: Callable[[Item], str | None]) -> str:
    """With the name and options of each item replaced by what `spell` gives. None leaves an item alone."""
    parts, end = [], 0
    for item in items(pipeline):
        if (text := spell(item)) is not None:
            parts += [pipeline[end : item.span[0]], text]
            end = item.span[1]
    return "".join([*parts, pipeline[end:]])


def body(pipeline: str, *anchors: str) -> str | None:
    """What is inside the pipeline, if all of it is nested under one of the anchors."""
    anchor, bracket, rest = pipeline.strip().partition("(")
    is_wrapped = bracket and anchor.strip() in anchors and len(split_list(pipeline)) == 1
    return rest[:-1] if is_wrapped else None
