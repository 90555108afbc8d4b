"""Loads `classes.yaml` and `wording.yaml`. Patterns compile on first use, which keeps start-up short."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from rules.model import RuleError, Stage


class Source(StrEnum):
    ERROR = "error"
    STATUS = "status"
    FATAL = "fatal"
    VALUES = "values"
    CRASH = "crash"
    HANG = "hang"


class Entry(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class FailureClass(Entry, frozen=True):
    name: str
    stage: Stage
    component: str
    explanation: str
    source: Source = Source.ERROR
    match: str = ""
    title: str = ""
    identity: tuple[Literal["op", "types", "pass"], ...] = ()
    shared_by: Literal["", "program", "target"] = ""
    example: str = ""


class Replacement(Entry, frozen=True):
    match: str
    write: str
    before: str
    after: str
    shows: bool = False


class MessageForm(Entry, frozen=True):
    source: Source
    words: tuple[str, ...]
    match: str


class Wording(Entry, frozen=True):
    messages: tuple[MessageForm, ...]
    crash_banners: tuple[str, ...]
    crash_words: tuple[str, ...]
    renames: tuple[Replacement, ...]
    normalise: tuple[Replacement, ...]
    wrappers: str
    end_of_dispatch: str
    common_frames: str
    containers: frozenset[str]
    catch_all_ops: frozenset[str]
    boilerplate_ops: str
    components: dict[str, tuple[str, ...]]


@cache
def classes() -> tuple[FailureClass, ...]:
    return _load("classes.yaml", tuple[FailureClass, ...])


@cache
def wording() -> Wording:
    return _load("wording.yaml", Wording)


@cache
def folded(pattern: str) -> re.Pattern[str]:
    """A pattern that YAML folded over several lines, each ending in `|`."""
    return re.compile(pattern.replace("| ", "|"))


def renamed(text: str) -> str:
    """With each op spelt as today."""
    return _replace(wording().renames, text) if "." in text else text


def normalised(message: str) -> str:
    """Without the particulars of one program or machine."""
    return _replace(wording().normalise, message).strip(" .:;")


def readable(message: str) -> str:
    """Without its paths and long types, but with its names and numbers."""
    return _replace(tuple(entry for entry in wording().normalise if not entry.shows), message).strip(" .:;")


def component_of(names: Iterable[str], default: str) -> str:
    """The component that the first telling name belongs to."""
    for name in map(str.lower, names):
        for component, words in wording().components.items():
            if any(word in name for word in words):
                return component
    return default


def _replace(table: tuple[Replacement, ...], text: str) -> str:
    for entry in table:
        text = re.sub(entry.match, entry.write, text)
    return text


def _load[T](name: str, kind: type[T]) -> T:
    try:
        return msgspec.convert(yaml.load(Path(__file__).with_name(name).read_bytes(), yaml.CSafeLoader), kind)
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise RuleError(f"{name}: {error}") from None
