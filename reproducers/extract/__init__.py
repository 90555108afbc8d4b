"""Reads a thread as people write it: the IR, the commands, the failure and the expected values."""

from reproducers.extract import limits, versions
from reproducers.extract.candidates import build_candidate
from reproducers.extract.mentions import read_mentions
from reproducers.extract.pieces import Role
from reproducers.extract.plans import Planner
from reproducers.extract.reading import Reading, read_thread
from reproducers.extract.sources import Source, read_sources
from reproducers.extract.symptoms import read_symptom, settle
from reproducers.model import Fetcher, Reason, Report, Reproducer, Symptom, Thread


def read_report(thread: Thread, fetch: Fetcher | None) -> Report:
    """With no fetcher, the links that look like reproducers are listed as not fetched."""
    reading = read_thread(thread, fetch)
    toolchain = versions.guess_toolchain(reading)
    symptom = read_symptom(reading)
    sources = [source for source in read_sources(reading) if symptom or _stands_alone(source, reading)]
    if tests := [source for source in sources if source.is_test]:
        symptom = symptom if symptom and symptom.log else None
        sources = sources if symptom else tests
    mentions = read_mentions(reading)
    planner = Planner(reading, mentions, symptom, toolchain)
    candidates = [
        build_candidate(source, sources, reading, mentions, planner, symptom)
        for source in sources[: limits.CANDIDATES]
    ]
    if candidates:
        toolchain, symptom = _toolchain(candidates[0]), candidates[0].symptom
    elif symptom:
        symptom = settle(symptom, reading, has_passes=True, runs=None)
    posts = dict.fromkeys([0, *(source.post for source in sources[:1]), 1, 2, 3]) if symptom else {}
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


def _stands_alone(source: Source, reading: Reading) -> bool:
    """Whether IR is worth running though no failure is reported: a test, or a file of nothing else."""
    has_words = any(piece.role is Role.PROSE for piece in reading.pieces)
    return source.is_test or (not has_words and not reading.thread.repo)


def _toolchain(candidate: Reproducer) -> str:
    return candidate.commands[0].tool.partition("-")[0]


def _reason(reading: Reading, symptom: Symptom | None) -> Reason:
    if not symptom:
        return Reason.NO_BUG_REPORT
    return Reason.LINK_NOT_FETCHED if reading.broken_links else Reason.IR_MISSING
