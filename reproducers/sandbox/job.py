"""What to run in the sandbox, and within which limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

OUTPUT = "output"  # The one file that is carried out of the sandbox.
MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    memory_mb: int = 4096
    disk_mb: int = 1024
    processes: int = 256  # Threads count.
    printed_mb: int = 128


@dataclass(frozen=True)
class Access:
    """What a job sees of the host."""

    paths: Mapping[str, Path] = field(
        default_factory=dict
    )  # Read-only files and folders, by their path inside.
    devices: tuple[Path, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    hidden: tuple[Path, ...] = ()  # Never shown, even where they lie inside one of `paths`.

    def __or__(self, other: Access) -> Access:
        environment = dict(self.environment)
        for name, value in other.environment.items():
            environment[name] = f"{environment[name]}:{value}" if name in environment else value
        paths = {**self.paths, **other.paths}
        return Access(paths, self.devices + other.devices, environment, self.hidden + other.hidden)


@dataclass(frozen=True)
class Job:
    argv: tuple[str, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)  # Placed in the working folder.
    seconds: float | None = None  # In place of the usual time limit.
    attempt: int = 0  # Sets a repeat apart from the stored run before it.
