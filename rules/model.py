"""The plain types that the rules take and return."""

import re
from dataclasses import dataclass
from enum import StrEnum


class RuleError(Exception):
    """A rule file is malformed. The message names the file and the entry."""


class Kind(StrEnum):
    DIAGNOSTIC = "diagnostic"
    CRASH = "crash"
    HANG = "hang"
    RUNTIME_ERROR = "runtime-error"
    WRONG_RESULT = "wrong-result"


class Stage(StrEnum):
    PARSE = "parse"
    COMPILE = "compile"
    RUN = "run"


@dataclass(frozen=True)
class Release:
    """A point in a toolchain's history, such as iree 20240828.999 or mlir 16.0.6."""

    toolchain: str
    version: str


def version_key(version: str) -> tuple[int, ...]:
    """Sort key. IREE's dated versions come before 2.9.0, and 3.2.0rc20250101 and 3.2.0.dev0 before 3.2.0.

    What follows a `+` names a flavour or a commit, and does not count.
    """
    if version.startswith("trunk-"):  # As in `trunk-20270101+0123abcde`: after every release, by its day.
        return (True, 1999, *version_key(version.removeprefix("trunk-"))[1:2])
    base, *early = re.split(r"rc|dev|git", version.partition("+")[0], maxsplit=1)
    numbers = [int(number) for number in re.findall(r"\d+", base)]
    major, minor, patch = [*numbers, 0, 0, 0][:3]
    return (major < 2000, major, minor, patch, not early, *map(int, re.findall(r"\d+", "".join(early))))


def split_option(arg: str) -> tuple[str, str, str]:
    """The dashes, the name, and the value with its `=`."""
    name = arg.lstrip("-").partition("=")[0]
    dashes = arg[: len(arg) - len(arg.lstrip("-"))]
    return dashes, name, arg[len(dashes) + len(name) :]


def option_name(arg: str) -> str:
    return split_option(arg)[1]


@dataclass(frozen=True)
class Command:
    """A tool and its options, without the input and output files. Values are joined with `=`."""

    tool: str
    args: tuple[str, ...] = ()

    def values(self, option: str) -> list[str]:
        """Every value given to `option`, which is named without its dashes."""
        pairs = (arg.lstrip("-").partition("=") for arg in self.args)
        return [value for name, _, value in pairs if name == option]

    def without(self, *options: str) -> Command:
        kept = (arg for arg in self.args if option_name(arg) not in options)
        return Command(self.tool, tuple(kept))

    def plus(self, *args: str) -> Command:
        return Command(self.tool, (*self.args, *args))


@dataclass(frozen=True)
class Rewrite:
    """One rule that was applied."""

    rule: str
    summary: str  # As the comment shows it, such as "spv. → spirv."
    lossy: bool = False  # It invents, drops or changes a fact.


@dataclass(frozen=True)
class Translation:
    """IR and the commands that process it, as one release spells them."""

    ir: str
    commands: tuple[Command, ...]
    rewrites: tuple[Rewrite, ...] = ()


@dataclass(frozen=True)
class Signature:
    """What identifies a failure across paths, names, shapes and builds."""

    id: str
    title: str
    category: str
    kind: Kind
    stage: Stage
    component: str
    explanation: str
    message: str = ""  # The line of the log that it was taken from.
    failing_pass: str = ""
    ops: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    specific: bool = True  # False when unrelated bugs share it, as with a crash without symbols.


class Match(StrEnum):
    """How an observed failure compares with a reported one."""

    SAME = "same"
    SIGNAL_ONLY = "signal-only"  # Both crashed, and nothing confirms or contradicts more.
    DIFFERENT = "different"
