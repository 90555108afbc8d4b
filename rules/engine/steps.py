"""A rule turned one way: its tables as pairs to apply, and its transform."""

import importlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.engine.entries import Rule
from rules.engine.patterns import HOLE, hole_names
from rules.model import Rewrite


@dataclass(frozen=True)
class Pair:
    table: str
    source: str
    target: str
    trigger: str  # Text that any match contains: looking for it is far cheaper than compiling.


@dataclass(frozen=True)
class Step:
    rule: Rule
    direction: str
    pairs: tuple[Pair, ...]

    @cached_property
    def bare_ops(self) -> dict[str, Pair]:
        """The pairs for `std.` ops, by their names without that prefix."""
        standard = (pair for pair in self.pairs if pair.table == "names" and pair.source.startswith("std."))
        return {pair.source.removeprefix("std."): pair for pair in standard}

    @cached_property
    def triggers(self) -> tuple[str, ...]:
        """IR that holds none of these is left alone. Most steps end at this test, so it must be cheap."""
        if texts := self.rule.when or self.rule.within:
            return tuple(text.rstrip("*") for text in texts)
        if self.bare_ops or self.direction in self.rule.transforms:
            return ("",)
        return tuple(dict.fromkeys(pair.trigger for pair in self.pairs))

    def may_change(self, code: str) -> bool:
        return any(map(code.__contains__, self.triggers))

    def transform(self) -> Callable[..., Any] | None:
        name = self.rule.transforms.get(self.direction)
        if not name:
            return None
        module, _, function = name.rpartition(".")
        found: Callable[..., Any] = getattr(importlib.import_module(f"rules.transforms.{module}"), function)
        return found

    def rewrite(self, applied: Iterable[Pair]) -> Rewrite:
        sides = self.rule.summary.split(" → ")
        summary = " → ".join(sides if self.direction == "forward" else sides[::-1]) or "; ".join(
            f"{_shown(pair.source)} → {_shown(pair.target)}" for pair in dict.fromkeys(applied)
        )
        return Rewrite(self.rule.id, summary or self.rule.id, self.rule.lossy in (self.direction, "both"))


def _shown(side: str) -> str:
    return HOLE.sub("…", side).rstrip("*;") or "dropped"


def _trigger(table: str, source: str) -> str:
    if table == "syntax":
        words: list[str] = re.findall(r"[\w.]+", HOLE.sub(" ", source))
        return max(words, key=len, default="")
    return source.partition("=")[0].partition(" ")[0].rstrip("*")


def make_step(rule: Rule, direction: str) -> Step:
    """A pair works each way in which its target's holes can be filled."""
    pairs = []
    for table, entries in rule.tables.items():
        for old, new in entries.items():
            source, target = (old, new) if direction == "forward" else (new, old)
            if source and (table != "syntax" or hole_names(target) <= hole_names(source)):
                pairs.append(Pair(table, source, target, _trigger(table, source)))
    return Step(rule, direction, tuple(pairs))
