"""Reads a thread as people write it: the IR, the commands, the failure and the expected values."""

from reproducers.extract.candidates import build_candidates
from reproducers.extract.ir.sources import read_sources
from reproducers.extract.reading import Reading, read_thread
from reproducers.extract.symptoms import read_symptom, settle
from reproducers.extract.words import versions
from reproducers.model import Fetcher, Reason, Report, Reproducer, Symptom, Thread


def read_report(thread: Thread, fetch: Fetcher | None) -> Report:
    """With no fetcher, the links that look like reproducers are listed as not fetched."""
    reading = read_thread(thread, fetch)
    toolchain = versions.guess_toolchain(reading)
    symptom, sources = read_symptom(reading), read_sources(reading)
    tests = [source for source in sources if source.is_test]
    if tests and not (symptom and symptom.log):  # A patch's words tell of a failure that it has mended.
        symptom, sources = None, tests
    elif not symptom and (thread.repo or reading.prose(0)):  # Only a file of bare IR is run regardless.
        sources = []
    candidates = build_candidates(reading, sources, symptom, toolchain)
    if candidates:
        toolchain, symptom = _toolchain(candidates[0]), candidates[0].symptom
    elif symptom:
        symptom = settle(symptom, reading, runs=None, only_parses=False)
    posts = list(dict.fromkeys([0, *(source.post for source in sources[:1]), 1, 2, 3])) if symptom else []
    return Report(
        toolchain=toolchain,
        symptom=symptom,
        candidates=tuple(candidate for candidate in candidates if _toolchain(candidate) == toolchain),
        reason=None if candidates else _reason(reading, symptom),
        version=versions.read_version(reading, toolchain, posts),
        commit=versions.read_commit(reading, posts),
        date=thread.posts[0].created_at if thread.posts else None,
        broken_links=reading.broken_links,
    )


def _toolchain(candidate: Reproducer) -> str:
    return candidate.commands[0].tool.partition("-")[0]


def _reason(reading: Reading, symptom: Symptom | None) -> Reason:
    if not symptom:
        return Reason.NO_BUG_REPORT
    return Reason.LINK_NOT_FETCHED if reading.broken_links else Reason.IR_MISSING
