"""Reads a report of a slowdown, which tells of no failure: its program, and the versions that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reproducers.extract.document import Document, read_thread
from reproducers.extract.ir.sources import read_sources
from reproducers.extract.readings import build_readings
from reproducers.extract.remote.links import Fetcher
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues, failures, versions
from reproducers.model import Kind, Reading, Stage, Symptom, Thread
from rules.toolchains import IREE, toolchain_of

_STAGES = cues.one_of(
    COMPILE=cues.phrases(r"compil(?:e[ -]time|ation|ing|es\b|er (?:is|got|takes))|to compile\b"),
    RUN=cues.phrases(r"latency|throughput|inference|benchmark|run[ -]?time\b(?! \d)|runs\b|execut"),
)
_UNIT = re.compile(
    r" ?(?:[mnu\u00b5]?s|sec\w*|min\w*|hours?|x|times|[MG]i?B)\b| ?%"
)  # `3.5 s` is no version.


@dataclass(frozen=True)
class SlowdownReport:
    toolchain: str
    readings: tuple[tuple[Stage, Reading], ...]  # What to time, the likelier first.
    versions: tuple[str, ...]  # As the thread spells them.


def read_slowdown(thread: Thread, fetch: Fetcher | None) -> SlowdownReport:
    """It is read as a hang, which is a slowdown without end, once for compiling and once for running."""
    document = read_thread(thread, fetch)
    toolchain = versions.guess_toolchain(document)
    sources = [source for source in read_sources(document) if not source.is_derived]
    readings = []
    for stage in _stages(document):
        found, _ = build_readings(document, sources, Symptom(Kind.HANG, stage), toolchain)
        readings += [(stage, replace(reading, symptom=None)) for reading in found[:1]]
    if readings:
        toolchain = toolchain_of(readings[0][1].commands[0]).name
    return SlowdownReport(toolchain, tuple(readings), _named_versions(document, toolchain))


def _stages(document: Document) -> tuple[Stage, Stage]:
    """The one that the words name first. Without such a word, a run command tells."""
    named = _STAGES.search(cues.without_code(f"{document.title}\n{document.prose(0)}"))
    shown = document.text(0, Role.COMMAND, Role.OUTPUT)
    is_run = named.lastgroup == "RUN" if named else failures.speaks_of_running(shown)
    return (Stage.RUN, Stage.COMPILE) if is_run else (Stage.COMPILE, Stage.RUN)


def _named_versions(document: Document, toolchain: str) -> tuple[str, ...]:
    """Those of the first post that names two, whether it calls them fast or slow."""
    for post in range(len(document.thread.posts)):
        text = "\n\n".join(versions._texts(document, post))
        named = tuple(dict.fromkeys(_versions_in(text, toolchain)))
        if len(named) > 1:
            return named
    return ()


def _versions_in(text: str, toolchain: str) -> Iterator[str]:
    for found in (versions._IREE if toolchain == IREE.name else versions._LLVM).finditer(text):
        before = text[max(found.start() - 40, 0) : found.start()]
        if versions._OTHER_SOFTWARE.search(before) or _UNIT.match(text, found.end()):
            continue
        yield found[1] + (found[2] or "") if toolchain == IREE.name else found["major"] or found["whole"]
