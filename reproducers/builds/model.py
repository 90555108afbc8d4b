"""Builds, and the packages that they are made of."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

# Where wheels, conda, Debian and a CMake build tree keep their tools.
TOOL_FOLDERS = ("iree/compiler/_mlir_libs", "iree/_runtime_libs", "iree/runtime", "bin", "tools")


@dataclass(frozen=True)
class Package:
    """A folder of tools. `id` holds its source and hash, since two packagings of a version differ."""

    id: str
    source: Path | Callable[[Path], None] = field(compare=False)  # A folder, or what fills an empty one.
    requirement: str = ""  # What pip calls it, if pip can install it.
    fetch_ahead: Callable[[], None] = field(default=lambda: None, compare=False)


@dataclass(frozen=True)
class Build:
    toolchain: str
    name: str
    version: str  # The release whose syntax it takes; a nightly's lies between two.
    date: datetime | None  # When its source left the main branch.
    compiler: Package
    runtime: Package
    commit: str = ""  # A hash or tag, when it is known without installing the build.
    is_release: bool = True
    is_local: bool = False  # Registered by a maintainer, perhaps for its assertions.
    branch: str = ""  # The release branch, where its patch releases are one point of history.
    origin: str = ""  # Who packaged it, where a release has several packagings.
    expects_assertions: bool = (
        False  # A hint for choosing among packagings. The build itself has the last word.
    )
    patched_by: str = ""  # Who changed its source, if it is not the project's own.
    fallbacks: tuple[Build, ...] = ()  # Other packagings of a release, or the nightlies before a nightly.


def date_in(text: str) -> datetime | None:
    """The day in a version such as `20240828.999`, `3.11.0rc20260316` or `20270101+0123abcde`."""
    match = re.search(r'(?:^|rc|")(20\d\d)([01]\d)([0-3]\d)\b', text)
    return datetime(int(match[1]), int(match[2]), int(match[3]), tzinfo=UTC) if match else None
