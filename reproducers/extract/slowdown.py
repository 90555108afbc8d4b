"""Reads a report of a slowdown, which tells of no failure: its program, and the versions that it names."""

from dataclasses import dataclass, replace

from reproducers.extract.document import Document, read_thread
from reproducers.extract.ir.sources import read_sources
from reproducers.extract.readings import build_readings
from reproducers.extract.remote.links import Fetcher
from reproducers.extract.text.pieces import Role
from reproducers.extract.words import cues, failures, versions
from reproducers.model import Kind, Reading, Stage, Symptom, Thread
from rules.toolchains import toolchain_of

_STAGES = cues.one_of(
    COMPILE=cues.phrases(r"compil(?:e[ -]time|ation|ing|es\b|er (?:is|got|takes))|to compile\b"),
    RUN=cues.phrases(r"latency|throughput|inference|benchmark|run[ -]?time\b(?! \d)|runs\b|execut"),
)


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
    return SlowdownReport(toolchain, tuple(readings), versions.named_versions(document, toolchain))


def _stages(document: Document) -> tuple[Stage, Stage]:
    """The one that the words name first. Without such a word, a run command tells."""
    named = _STAGES.search(cues.without_code(f"{document.title}\n{document.prose(0)}"))
    shown = document.text(0, Role.COMMAND, Role.OUTPUT)
    is_run = named.lastgroup == "RUN" if named else failures.speaks_of_running(shown)
    return (Stage.RUN, Stage.COMPILE) if is_run else (Stage.COMPILE, Stage.RUN)
