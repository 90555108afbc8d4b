"""Remembers for a while what the registries list, so that a triage need not ask them."""

import hashlib
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from reproducers.model import InfrastructureError


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Listings:
    folder: Path
    max_age_seconds: float = 3600

    def get[T](self, question: object, kind: type[T], ask: Callable[[], T]) -> T:
        """While a registry is down, its last answer serves however old it is."""
        path = self.folder / f"{digest(question)}.json"
        stored: T | None = None
        with suppress(FileNotFoundError, msgspec.DecodeError):
            stored = msgspec.json.decode(path.read_bytes(), type=kind)
            if time.time() - path.stat().st_mtime < self.max_age_seconds:
                return stored
        try:
            answer = ask()
        except InfrastructureError:
            if stored is None:
                raise
            return stored
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.write(msgspec.json.encode(answer))
        Path(file.name).replace(path)
        return answer
