"""The table of options that may get a user past a failure."""

import re
from pathlib import Path

import msgspec
import yaml

from rules.model import Stage


class Remedy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    flags: tuple[str, ...]
    backends: tuple[str, ...] = ()
    needs: str = ""
    stages: tuple[Stage, ...] = (Stage.COMPILE, Stage.RUN)
    changes_precision: bool = False
    needs_other_hardware: bool = False


_TABLE = msgspec.convert(
    yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader), dict[str, list[Remedy]]
)


def remedies(backend: str, stage: Stage, ir: str) -> list[Remedy]:
    """Those that could matter to this program, the cheapest for a user first."""
    return [
        remedy
        for group in _TABLE.values()
        for remedy in group
        if backend in (remedy.backends or [backend])
        and stage in remedy.stages
        and re.search(remedy.needs, ir)
    ]
