"""Stores IR, logs, weights and modules once, under the hashes of their pieces.

A row that has such values keeps a list of the hashes in its `parts` column. A large value is cut where its
own bytes say, so two modules that differ in their code still share the pieces that hold their weights.
"""

import hashlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from compression import zstd

import msgspec
from sqlalchemy import Connection, bindparam, select, text
lazy import numpy as np

from db.engine import upsert
from db.schema import metadata
from db.schema.results import contents
from reproducers.model import InfrastructureError

LOCK = 0x636F_6E74  # Any number that all workers agree on.
BATCH = 500
HASH_BYTES = 20
ZSTD_LEVEL = 1  # On weights it is three times as fast as the default, and compresses as well.
WHOLE_BYTES = 128 << 10  # A smaller value is one piece.
SHORTEST_PIECE, LONGEST_PIECE = 4 << 10, 1 << 20
CUT_BITS = 14  # A cut falls every 16 KB on average.
_SCRAMBLE = 0x9E37_79B9_7F4A_7C15
_IS_NAMED = contents.c.hash.in_(bindparam("names", expanding=True))
_KNOWN, _PIECES = select(contents.c.hash).where(_IS_NAMED), select(contents).where(_IS_NAMED)


def store(connection: Connection, values: Sequence[bytes]) -> bytes:
    """Returns what `fetch` takes. It must come first in its transaction, before any row is locked."""
    if not values:
        return b""
    cut = {value: [(_hash(piece), piece) for piece in _pieces(value)] for value in set(values)}
    pieces = dict(itertools.chain.from_iterable(cut.values()))
    lock(connection, alone=False)
    for batch in batches(sorted(pieces)):
        known = set(connection.scalars(_KNOWN, {"names": batch}))
        if new := [
            {"hash": h, "data": zstd.compress(pieces[h], ZSTD_LEVEL)} for h in batch if h not in known
        ]:
            connection.execute(upsert(connection, contents).on_conflict_do_nothing(), new)
    return msgspec.msgpack.encode([[name for name, _ in cut[value]] for value in values])


def fetch(connection: Connection, parts: bytes, wanted: slice = slice(None)) -> list[bytes]:
    """The values that `store` was given, or some of them."""
    lists, found = hashes(parts)[wanted], dict[bytes, bytes]()
    names = set(itertools.chain.from_iterable(lists))
    for batch in batches(names):
        rows = connection.execute(_PIECES, {"names": batch})
        found |= {name: zstd.decompress(data) for name, data in rows}
    if len(found) < len(names):
        raise InfrastructureError("A stored result was removed while it was read. Try again.")
    return [b"".join(found[name] for name in each) for each in lists]


def sweep(connection: Connection) -> None:
    """Deletes the pieces that no row lists any more."""
    lock(connection, alone=True)
    unused = set(connection.scalars(select(contents.c.hash)))
    for table in metadata.tables.values():
        for column in (column for column in table.c if column.name.endswith("parts")):
            for parts in connection.scalars(select(column).where(column.is_not(None))):
                unused.difference_update(*hashes(parts))
    for batch in batches(unused):
        connection.execute(contents.delete().where(_IS_NAMED), {"names": batch})


def lock(connection: Connection, alone: bool) -> None:
    """Held until the transaction ends, so that a sweep never deletes a piece that a new row counts on."""
    if connection.dialect.name == "postgresql":
        connection.execute(text(f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}({LOCK})"))
    else:
        connection.exec_driver_sql("DELETE FROM contents WHERE false")  # SQLite has one writer at a time.


def batches[T](items: Iterable[T]) -> Iterator[list[T]]:
    """Few enough for the parameters of one statement."""
    rest = iter(items)
    return iter(lambda: list(itertools.islice(rest, BATCH)), [])


def hashes(parts: bytes) -> list[list[bytes]]:
    """Of each value's pieces."""
    return msgspec.msgpack.decode(parts, type=list[list[bytes]]) if parts else []


def _hash(piece: memoryview) -> bytes:
    return hashlib.sha256(piece).digest()[:HASH_BYTES]


def _pieces(value: bytes) -> Iterator[memoryview]:
    start = 0
    while start < len(value):
        end = _next_cut(value, start) if len(value) > WHOLE_BYTES else len(value)
        yield memoryview(value)[start:end]
        start = end


def _next_cut(value: bytes, start: int) -> int:
    """The first place whose next eight bytes hash to a chosen number. It moves with those bytes."""
    end, step = min(start + LONGEST_PIECE, len(value)), 1 << CUT_BITS
    for at in range(start + SHORTEST_PIECE, end - 8, step):
        windows = np.ndarray((min(step, end - 8 - at),), "<u8", value, at, (1,))
        places = np.flatnonzero(windows * np.uint64(_SCRAMBLE) >> np.uint64(64 - CUT_BITS) == 1)
        if places.size:
            return at + int(places[0])
    return end
