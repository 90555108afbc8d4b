"""Reads a thread as people write it, and proposes readings: IR, commands, failure and values."""

from collections.abc import Iterator
from dataclasses import replace

from reproducers.extract import limits
from reproducers.extract.alternatives import alternatives_to
from reproducers.extract.document import Document, read_thread
from reproducers.extract.ir.sources import read_sources
from reproducers.extract.readings import build_readings
from reproducers.extract.remote.links import Fetcher, repository_links
from reproducers.extract.symptoms import needs_checked_build, read_symptom, settle
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import versions
from reproducers.model import Assumed, Assumption, Reason, Report, Symptom, Thread
from rules.toolchains import TOOLCHAINS, toolchain_of

__all__ = ["Fetcher", "read_report"]


def read_report(thread: Thread, fetch: Fetcher | None) -> Report:
    """With no fetcher, the links that look like reproducers are listed as not fetched."""
    document = read_thread(thread, fetch)
    toolchain, symptom = versions.guess_toolchain(document), read_symptom(document)
    if symptom and not any(not source.is_derived for source in read_sources(document)):
        document = _with_named_tests(document, toolchain, fetch)
    sources = read_sources(document)
    tests = [source for source in sources if source.is_test]
    if tests and not (symptom and symptom.log):  # A patch's words tell of a failure that it has mended.
        symptom, sources = None, tests
    elif not symptom and (thread.repo or document.prose(0)):  # Only a file of bare IR is run regardless.
        sources = []
    readings, guesses = build_readings(document, sources, symptom, toolchain)
    if readings:
        toolchain, symptom = toolchain_of(readings[0].commands[0]).name, readings[0].symptom
    elif symptom:
        symptom = settle(symptom, document, runs=None, only_parses=False)
    readings, guesses = (
        [each for each in part if toolchain_of(each.commands[0]).name == toolchain]
        for part in (readings, guesses)
    )
    if len(readings) > limits.READINGS:
        document.cut(f"Only the {limits.READINGS} likeliest pairs of a program and a command were tried.")
    return Report(
        toolchain=toolchain,
        symptom=symptom,
        readings=tuple(readings[: limits.READINGS]),
        alternatives=tuple(alternatives_to(document, readings, guesses)),
        reason=None if readings else _reason(document, symptom),
        sightings=tuple(versions.read_sightings(document, toolchain)) if symptom else (),
        assumptions=tuple(_assumptions(document, symptom)),
        broken_links=document.broken_links,
        is_patch=bool(thread.patch or tests),
    )


def _with_named_tests(document: Document, toolchain: str, fetch: Fetcher | None) -> Document:
    """A command may name a test of the repository in place of showing its IR."""
    revision = versions.read_sighting(document, toolchain, 0).commit or "HEAD"
    text = document.text(0, Role.COMMAND, Role.PROSE)
    links = repository_links(text, TOOLCHAINS[toolchain].repo, revision)
    if not links:
        return document
    opening, *replies = document.thread.posts
    linked = replace(opening, body="\n\n".join([*links, opening.body]))
    return read_thread(replace(document.thread, posts=(linked, *replies)), fetch)


def _assumptions(document: Document, symptom: Symptom | None) -> Iterator[Assumption]:
    yield from (Assumption(Assumed.READING_LIMIT, text) for text in document.cuts)
    if document.broken_links:
        yield Assumption(Assumed.UNTRIED_REPRODUCER, "A link that may hold a reproducer was not fetched.")
    if needs_checked_build(symptom, document):
        text = "The report comes from a sanitizer or from extra checks, which these builds lack."
        yield Assumption(Assumed.UNCHECKED_BUILD, text)


def _reason(document: Document, symptom: Symptom | None) -> Reason:
    if not symptom:
        return Reason.NO_BUG_REPORT
    return Reason.LINK_NOT_FETCHED if document.broken_links else Reason.IR_MISSING
