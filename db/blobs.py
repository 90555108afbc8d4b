"""The stored form of threads, verdicts and runs: JSON, compressed with zlib."""

import zlib

import msgspec


def pack(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), level=6)


def unpack[T](blob: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(zlib.decompress(blob), type=kind)
