"""Builds, and the packages that they are made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path


class Gap(Exception):
    """A build cannot be had, and a retry will not change that."""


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
