"""Installed packages: written atomically, shared between processes, and limited in size.

Each has a lock file. Users hold it shared; installing and evicting hold it exclusively.
"""

import fcntl
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from reproducers.builds.model import Package

MANIFEST = ".manifest.json"


@dataclass(frozen=True)
class Entry:
    id: str
    size: int
    last_used: float


class PackageCache:
    def __init__(self, folder: Path, limit_bytes: int) -> None:
        self.folder = folder
        self._limit_bytes = limit_bytes

    @contextmanager
    def use(self, package: Package) -> Iterator[Path]:
        """The package's folder, installed or repaired first, and safe from eviction meanwhile."""
        if isinstance(package.source, Path):
            yield package.source
            return
        folder = self.folder / package.id
        with self._lock(package.id) as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)
            while not _is_whole(folder):
                fcntl.flock(lock, fcntl.LOCK_UN)
                self._install(package.id, package.source)
                fcntl.flock(lock, fcntl.LOCK_SH)
                self.prune(self._limit_bytes)
            (folder / MANIFEST).touch()
            yield folder

    def fetch_ahead(self, package: Package) -> None:
        if not any((self.folder / f"{package.id}{suffix}").exists() for suffix in ("", ".partial")):
            package.fetch_ahead()

    def entries(self) -> list[Entry]:
        """Least recently used first."""
        found = []
        for manifest in self.folder.glob(f"*/{MANIFEST}"):
            if files := _read_manifest(manifest.parent):
                size = sum(size for size, _ in files.values())
                found.append(Entry(manifest.parent.name, size, manifest.stat().st_mtime))
        return sorted(found, key=lambda entry: entry.last_used)

    def prune(self, limit_bytes: int) -> list[Entry]:
        """Evicts what was used least recently, but nothing in use. Returns what went."""
        with self._lock("prune") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for leftover in self.folder.glob("*.partial"):
                self._remove_unless_locked(leftover, f"{leftover.stem}.install")
            entries = self.entries()
            total, evicted = sum(entry.size for entry in entries), []
            for entry in entries:
                if total > limit_bytes and self._remove_unless_locked(self.folder / entry.id, entry.id):
                    total -= entry.size
                    evicted.append(entry)
            return evicted

    def _install(self, name: str, fill: Callable[[Path], None]) -> None:
        folder, partial = self.folder / name, self.folder / f"{name}.partial"
        with self._lock(f"{name}.install") as installing:
            fcntl.flock(installing, fcntl.LOCK_EX)
            if _is_whole(folder):  # Another process was faster.
                return
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                fill(partial)
                files = (path for path in partial.rglob("*") if path.is_file() and not path.is_symlink())
                manifest = {str(path.relative_to(partial)): _fingerprint(path) for path in files}
                with self._lock("prune") as pruning:
                    fcntl.flock(pruning, fcntl.LOCK_EX)
                    (partial / MANIFEST).write_text(json.dumps(manifest))
                    shutil.rmtree(folder, ignore_errors=True)
                    partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)

    def _remove_unless_locked(self, folder: Path, lock_name: str) -> bool:
        with self._lock(lock_name) as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            shutil.rmtree(folder, ignore_errors=True)
            return True

    def _lock(self, name: str) -> TextIO:
        (self.folder / ".locks").mkdir(parents=True, exist_ok=True)
        return (self.folder / ".locks" / name).open("a")


def _fingerprint(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, int(status.st_mtime)]


def _read_manifest(folder: Path) -> dict[str, list[int]]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except FileNotFoundError, ValueError:
        return {}


def _is_whole(folder: Path) -> bool:
    """A truncated library would crash, and the crash would be blamed on the compiler."""
    files = _read_manifest(folder)
    try:
        return bool(files) and all(_fingerprint(folder / name) == seen for name, seen in files.items())
    except FileNotFoundError:
        return False
