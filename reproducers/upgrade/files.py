"""Finds, reads and writes files of IR. Only what a rule changes differs in the bytes that are written."""

import difflib
import io
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reproducers.model import InputError, Translation
from rules.tokens import BYTECODE

MAX_BYTES = 1 << 30
BOM = "\ufeff"

_NO_NEWLINE = b"\n\\ No newline at end of file\n"
_COMMENTS = r"(?>(?:\s++|//[^\r\n]*+)*)"
# An alias, a value, a generic op, resources, an op of a dialect, a module or an old function. Or nothing.
_MLIR = re.compile(
    rf"""{_COMMENTS}(?:[\#!][\w$.-]++\s*+=|%[\w$.-]++\s*+[=:,]|"\w++\.[\w$.-]++"\s*+\(|\{{-\#
    |[a-z_]\w*+\.\w[\w$.]*+(?:\s++[^\s=]|[(<{{]|\s*+\Z)|module{_COMMENTS}(?:[@{{]|attributes\b)
    |func\s++(?:\w++\s++)?@|\Z)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Source:
    """A file's text with `\\n` at the end of each line, and how the file itself is saved."""

    name: str
    text: str
    newline: str = "\n"
    bom: str = ""

    def saved(self, text: str) -> bytes:
        """`text` with this file's line endings and byte order mark."""
        return encoded(self.bom + text.replace("\n", self.newline))


@dataclass(frozen=True)
class Upgraded:
    path: Path | None  # None for standard input.
    source: Source
    translation: Translation

    @property
    def has_changed(self) -> bool:
        return self.translation.ir != self.source.text

    @property
    def content(self) -> bytes:
        return self.source.saved(self.translation.ir)

    def patch(self) -> bytes:
        """A unified diff that `git apply` and `patch -p1` take in the folder where the command ran."""
        name = encoded(os.path.relpath(self.path) if self.path else self.source.name)
        old, new = (
            io.BytesIO(side).readlines() for side in (self.source.saved(self.source.text), self.content)
        )
        end = b"\t" * (b" " in name)
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name + end, b"b/" + name + end)
        return b"".join(line if line.endswith(b"\n") else line + _NO_NEWLINE for line in lines)


def encoded(text: str) -> bytes:
    """MLIR allows any bytes in comments and strings, so those that are not UTF-8 pass through."""
    return text.encode(errors="surrogateescape")


def decode(name: str, content: bytes) -> Source:
    """Raises InputError for anything but textual MLIR."""
    if content.startswith(BYTECODE):
        raise InputError(f"{name} is MLIR bytecode, so it cannot be translated.")
    if b"\0" in content[:4]:
        raise InputError(f"{name} is not UTF-8 text. If it is UTF-16, save it as UTF-8.")
    text = content.decode(errors="surrogateescape")
    bom = BOM if text.startswith(BOM) else ""
    # Where endings are mixed, each line keeps its own.
    newline = "\r" if "\n" not in text else "\r\n" if text.count("\r\n") == text.count("\n") else "\n"
    text = text.removeprefix(bom).replace(newline, "\n")
    if not _MLIR.match(text):
        raise InputError(f"{name} is not MLIR: it does not start with an op or an alias.")
    return Source(name, text, newline if "\n" in text else "\n", bom)


def read(path: Path) -> Source:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES >> 30} GB.")
        return decode(str(path), path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def find(path: Path) -> Iterator[tuple[Path, Path]]:
    """The file, or the `.mlir` files under the folder, each with its name below an output folder.

    Hidden folders and links inside a folder are left out: they lead to files that were not named.
    """
    if not path.is_dir():
        yield path, Path(path.name)
        return
    for file in sorted(path.rglob("*.mlir")):
        below = file.relative_to(path)
        if file.is_file() and not file.is_symlink() and not any(part[0] == "." for part in below.parts):
            yield file, below


def write(path: Path, content: bytes) -> None:
    """Atomic. A file that exists keeps its mode, its owner if we may set it, and any symbolic link to it."""
    real = path.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".upgrade-", dir=real.parent) as folder:
            new = Path(folder, real.name)
            new.write_bytes(content)
            if real.exists():
                status = real.stat()
                with suppress(PermissionError):
                    os.chown(new, status.st_uid, status.st_gid)
                new.chmod(status.st_mode)
            new.replace(real)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
