"""Opens zip, tar and compressed files in memory, within a budget of bytes."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from reproducers.extract import limits
from reproducers.model import LinkError

_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error),
)
_NESTING = 3  # As in a .tar.gz inside a .zip.


class Unpacker:
    def __init__(self) -> None:
        self._bytes_left = limits.UNPACKED_BYTES
        self._members_left = limits.ARCHIVE_MEMBERS

    def unpack(self, name: str, content: bytes) -> list[tuple[str, bytes]]:
        """The files inside, or the file itself when it is no archive."""
        try:
            return list(self._files(name, self._read(io.BytesIO(content)), _NESTING))
        except _DAMAGE as error:
            raise LinkError(f"the archive cannot be opened: {error}") from None

    def _files(self, name: str, content: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        members = _members(name, content)
        if members is None:
            yield name, content
            return
        if not depth:
            raise LinkError(f"archives are nested more than {_NESTING} deep")
        for inner, stream in members:
            self._members_left -= 1
            if self._members_left < 0:
                raise LinkError(f"more than {limits.ARCHIVE_MEMBERS} files in archives")
            if stream and "__MACOSX" not in inner:
                yield from self._files(inner, self._read(stream), depth - 1)

    def _read(self, stream: IO[bytes] | io.BufferedIOBase) -> bytes:
        parts = []
        while part := stream.read(limits.MB):
            self._bytes_left -= len(part)
            if self._bytes_left < 0:
                raise LinkError(f"larger than {limits.UNPACKED_BYTES // limits.MB} MB when unpacked")
            parts.append(part)
        return b"".join(parts)


def _members(name: str, content: bytes) -> Iterator[tuple[str, IO[bytes] | io.BufferedIOBase | None]] | None:
    """Told by content: people rename archives to get them past GitHub's filter."""
    stream, stem = io.BytesIO(content), name.rpartition(".")[0] or name
    if content.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(stream)
        # The zipfile module bounds what it inflates at once only for these two methods.
        plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if any(member.compress_type not in plain for member in archive.infolist()):
            raise LinkError("the zip file is not compressed with deflate, the usual method")
        return ((member.filename, archive.open(member)) for member in archive.infolist())
    if content[257:262] == b"ustar":
        tar = tarfile.TarFile(fileobj=stream)
        return ((entry.name, tar.extractfile(entry) if entry.isfile() else None) for entry in tar)
    if content.startswith(b"\x1f\x8b"):
        return iter([(stem, gzip.GzipFile(fileobj=stream))])
    if content.startswith(b"\xfd7zXZ"):
        return iter([(stem, lzma.LZMAFile(stream))])
    return iter([(stem, bz2.BZ2File(stream))]) if content.startswith(b"BZh9") else None
