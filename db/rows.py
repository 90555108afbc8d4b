"""A thread or a verdict as columns: a small blob, and the parts that are stored by content."""

from dataclasses import replace

from sqlalchemy import Connection

from db import contents
from db.blobs import pack, unpack
from reproducers.model import Thread, Verdict

INLINE_CHARS = 1 << 16  # A longer thread holds weights or a whole model.


def thread_columns(connection: Connection, thread: Thread) -> dict[str, bytes]:
    texts = [thread.patch, *(post.body for post in thread.posts)]
    if sum(map(len, texts)) <= INLINE_CHARS:
        return {"thread": pack(thread), "thread_parts": b""}
    bare = replace(thread, patch="", posts=tuple(replace(post, body="") for post in thread.posts))
    parts = contents.store(connection, [text.encode() for text in texts])
    return {"thread": pack(bare), "thread_parts": parts}


def read_thread(connection: Connection, blob: bytes, parts: bytes | None) -> Thread:
    thread = unpack(blob, Thread)
    if not parts:
        return thread
    patch, *bodies = (text.decode() for text in contents.fetch(connection, parts))
    posts = (replace(post, body=body) for post, body in zip(thread.posts, bodies, strict=True))
    return replace(thread, patch=patch, posts=tuple(posts))


def verdict_columns(connection: Connection, verdict: Verdict) -> dict[str, bytes]:
    """The blob lacks only the IR, so lists and reports read it alone."""
    if not (verdict.upgraded and verdict.upgraded.ir):
        return {"verdict": pack(verdict), "verdict_parts": b""}
    bare = replace(verdict, upgraded=replace(verdict.upgraded, ir=""))
    parts = contents.store(connection, [verdict.upgraded.ir.encode()])
    return {"verdict": pack(bare), "verdict_parts": parts}


def read_verdict(connection: Connection, blob: bytes, parts: bytes | None) -> Verdict:
    verdict = unpack(blob, Verdict)
    if not (parts and verdict.upgraded):
        return verdict
    [ir] = contents.fetch(connection, parts)
    return replace(verdict, upgraded=replace(verdict.upgraded, ir=ir.decode()))
