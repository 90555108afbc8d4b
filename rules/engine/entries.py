"""Reads rule files. An entry is one change of spelling, and the releases on either side of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from rules.model import Release, RuleError, version_key

Version = tuple[int, ...]

TABLES = ("names", "syntax", "tool", "options", "passes")
DIRECTIONS = ("forward", "backward")
TOOLCHAINS = ("iree", "mlir")
_SHAPES: dict[str, type] = {
    **dict.fromkeys(("id", "summary", "only", "lossy", "checks", "given", *DIRECTIONS), str),
    **dict.fromkeys(("since", "until", "undone", "with", *TABLES), dict),
    **dict.fromkeys(("when", "within", "for", "example"), list),
}
_CHOICES = {"only": DIRECTIONS, "lossy": (*DIRECTIONS, "both"), "checks": ("true", "false")}
_SHAPE_NAMES: dict[type, str] = {str: "text", dict: "a mapping of text to text", list: "a list of text"}


@dataclass(frozen=True)
class Rule:
    id: str
    path: Path
    since: Mapping[str, Version]  # The first release that takes the new spelling.
    until: Mapping[str, Version]  # The first release that no longer takes the old one.
    undone: Mapping[str, Version]  # The first release that takes the old one again.
    tables: Mapping[str, Mapping[str, str]]  # Old to new.
    transforms: Mapping[str, str]  # By direction.
    arguments: Mapping[str, str] = field(default_factory=dict)
    when: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    only: str = ""
    lossy: str = ""
    checks: bool | None = None  # Whether it applies to CHECK lines. By default, only its names do.
    summary: str = ""
    given: str | None = None
    example: tuple[str, ...] = ()

    @property
    def is_for_commands(self) -> bool:
        return bool(self.tools) or not {"tool", "options", "passes"}.isdisjoint(self.tables)

    def direction(self, toolchain: str, version: Version) -> str | None:
        """Which way a release needs this change made, if at all."""
        if toolchain not in self.since or (toolchain in self.undone and version >= self.undone[toolchain]):
            return None
        if version < self.since[toolchain]:
            return "backward" if self.only != "forward" else None
        if version >= self.until.get(toolchain, self.since[toolchain]):
            return "forward" if self.only != "backward" else None
        return None


def plan(rules: list[Rule], release: Release) -> list[tuple[Rule, str]]:
    """Undo what is too new, newest first, then make the changes that the release expects."""
    version = version_key(release.version)
    steps = [(rule, way) for rule in rules if (way := rule.direction(release.toolchain, version))]
    undone = [step for step in reversed(steps) if step[1] == "backward"]
    return undone + [step for step in steps if step[1] == "forward"]


def _check_shape(key: str, value: Any) -> None:
    if key not in _SHAPES:
        raise ValueError(f"unknown key `{key}`; the keys are {', '.join(sorted(_SHAPES))}")
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not isinstance(value, _SHAPES[key]) or not all(isinstance(item, str) for item in items):
        raise ValueError(f"`{key}` must be {_SHAPE_NAMES[_SHAPES[key]]}")


def _versions(entry: Mapping[str, Any], key: str) -> dict[str, Version]:
    versions = {}
    for toolchain, version in entry.get(key, {}).items():
        if toolchain.lower() not in TOOLCHAINS or not re.fullmatch(r"v?\d[\w.]*", version):
            raise ValueError(f"`{key}` must look like {{iree: 3.4.0, mlir: 21}}")
        versions[toolchain.lower()] = version_key(version)
    return versions


def _rule(entry: Any, path: Path) -> Rule:
    if not isinstance(entry, dict):
        raise ValueError("an entry must be a mapping")
    for key, value in entry.items():
        _check_shape(key, value)
    for key in ("id", "since"):
        if not entry.get(key):
            raise ValueError(f"`{key}` is missing")
    for key, allowed in _CHOICES.items():
        if entry.get(key, allowed[0]).lower() not in allowed:
            raise ValueError(f"`{key}` must be {' or '.join(allowed)}")
    rule = Rule(
        id=entry["id"],
        path=path,
        since=_versions(entry, "since"),
        until=_versions(entry, "until"),
        undone=_versions(entry, "undone"),
        tables={key: entry[key] for key in TABLES if key in entry},
        transforms={key: entry[key] for key in DIRECTIONS if key in entry},
        arguments=entry.get("with", {}),
        when=tuple(entry.get("when", ())),
        within=tuple(entry.get("within", ())),
        tools=tuple(entry.get("for", ())),
        only=entry.get("only", "").lower(),
        lossy=entry.get("lossy", "").lower(),
        checks=entry["checks"].lower() == "true" if "checks" in entry else None,
        summary=entry.get("summary", ""),
        given=entry.get("given"),
        example=tuple(entry.get("example", ())),
    )
    if not rule.tables and not rule.transforms:
        raise ValueError(f"it changes nothing: give one of {', '.join(TABLES)}")
    if rule.is_for_commands and not {"names", "syntax"}.isdisjoint(rule.tables):
        raise ValueError("it changes both IR and commands: make it two entries")
    if len(rule.example) not in (0, 2, 3):
        raise ValueError("`example` must list the old spelling, then the new")
    return rule


def load(path: Path) -> list[Rule]:
    try:
        # The base loader reads every scalar as text, so that version 3.10 is not the number 3.1.
        entries = yaml.load(path.read_bytes(), Loader=yaml.CBaseLoader) or []
    except (OSError, yaml.YAMLError) as error:
        raise RuleError(f"{path}: {error}") from error
    if not isinstance(entries, list):
        raise RuleError(f"{path}: expected a list of rules, each starting with `- id:`")
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_rule(entry, path))
        except ValueError as error:
            name = entry.get("id", number) if isinstance(entry, dict) else number
            raise RuleError(f"{path}: entry {name}: {error}") from error
    return rules
