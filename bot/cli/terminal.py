"""Progress and verdicts for a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
lazy from rich.table import Column, Table
lazy from rich.text import Text

from bot.comment import wording
from bot.markdown import printable
from reproducers.export.git_bisect import git_bisect_lines
from reproducers.model import Explanation, Mismatch, Observation, Outcome, Status, Thread, Verdict
from reproducers.search.plan import Listener

PIPED_WIDTH = 1000  # A file or a pipe has no width, so nothing in a table is cut.
OUTCOME_STYLES = {Outcome.PASS: "green", Outcome.FAIL: "red", Outcome.OTHER: "yellow", Outcome.SKIP: "dim"}
STATUS_STYLES = {Status.REPRODUCES: "bold red", Status.FIXED: "bold green", Status.CHANGED: "bold yellow"}


@contextmanager
def progress() -> Iterator[Listener]:
    """A bar on a terminal, and a line for each build in a log."""
    if not sys.stderr.isatty():

        def log(build: str, seen: Observation | None) -> None:
            if seen:
                sys.stderr.write(f"{build}: {wording.OUTCOME_WORDS[seen.outcome]}\n")

        yield log
        return

    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        is_done: dict[str, bool] = {}

        def advance(build: str, seen: Observation | None) -> None:
            is_done[build] = seen is not None
            running = [name for name, done in list(is_done.items()) if not done]
            text = f"Fetching and running {', '.join(running)}" if running else "Searching"
            bar.update(task, total=len(is_done), completed=len(is_done) - len(running), description=text)

        yield advance


def print_json(verdict: Verdict, comment: str | None, **more: object) -> None:
    print_fields(verdict, comment=comment, closable=verdict.closable, **more)


def print_fields(result: Verdict | Explanation, **more: object) -> None:
    """As one JSON object. The cause's field `pass` cannot have that name in Python."""
    fields = msgspec.to_builtins(result) | more
    if cause := fields["cause"]:
        cause["pass"] = cause.pop("pass_name")
    sys.stdout.buffer.write(msgspec.json.encode(fields) + b"\n")


def print_first_sight(witness: Observation, latest: Observation) -> None:
    """What is known before the ranges are. It says what was seen, since the status may need more runs."""
    outcome = "is skipped" if latest.outcome is Outcome.SKIP else wording.OUTCOME_WORDS[latest.outcome]
    also = f"The latest build, {latest.build}, {outcome}."
    seen = f"It fails as reported on {witness.build}. {also}" if witness.build != latest.build else also
    print(f"{seen} Searching for the ranges.", file=sys.stderr, flush=True)


def print_verdict(thread: Thread, verdict: Verdict) -> None:
    width = None if sys.stdout.isatty() else PIPED_WIDTH
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True, width=width)

    def say(label: str, words: str) -> None:
        console.print(Text.assemble((f"{label:<18}", "bold"), printable(words)))

    def values(mismatch: Mismatch) -> None:
        table = Table(*mismatch.columns, box=None, padding=(0, 2, 0, 0))
        for row in mismatch.rows:
            table.add_row(*map(Text, row))
        console.print("", table, soft_wrap=False)

    console.print(printable(f"{thread.key}  {thread.title}"), style="dim")
    status = wording.status_words(verdict), STATUS_STYLES.get(verdict.status, "bold")
    console.print(Text.assemble(status, " ", printable(wording.qualifications(verdict)), "\n"))
    for label, (older, newer), edge in wording.ranges(verdict):
        say(label, f"between {older} and {newer}")
        if edge:
            say("", wording.compare_url(edge))
            for suspect in edge.suspects:
                say("  suspect", f"{suspect.commit[:10]} {suspect.title}")
    if verdict.signature:
        say("Failure", f"{verdict.signature.title} ({verdict.signature.category})")
    for label, lines in {
        "Cause": [verdict.cause.summary] if verdict.cause and verdict.cause.summary else [],
        "Workaround": map(wording.workaround_words, verdict.workarounds),
        "Finding": wording.other_findings(verdict),
        "Likely duplicate": [f"{each.key}: {each.evidence}" for each in verdict.duplicates],
        "Link": [f"{link.url}: {link.problem}" for link in verdict.broken_links],
        "Not available": verdict.gaps,
        "Assumed": verdict.notes,
        "Next step": filter(None, [wording.next_step(verdict)]),
        "Find the commit": git_bisect_lines(thread, verdict),
    }.items():
        for line in lines:
            say(label, line)
    if verdict.timeline:
        headings = Column("Builds", no_wrap=True), Column("Outcome", no_wrap=True), "Detail"
        timeline = Table(*headings, box=None, padding=(0, 2, 0, 0))
        for fold in wording.fold(verdict):
            outcome = Text(fold.words, OUTCOME_STYLES[fold.looks_like])
            timeline.add_row(Text(fold.builds), outcome, Text(printable(fold.detail)))
        console.print("", timeline, soft_wrap=False)
        console.print(wording.coverage(verdict), style="dim")
    for holder in (wording.most_telling(verdict), *verdict.findings):
        if holder and holder.mismatch:
            values(holder.mismatch)


def print_explanation(found: Explanation, issue: str | None) -> None:
    cause = found.cause
    kind = "A problem beyond the reported failure" if found.finding else "The reported failure"
    lines = [
        *wording.cause_facts(cause),
        *(("Evidence", line) for line in cause.evidence),
        *(("Workaround", wording.workaround_words(each)) for each in found.workarounds),
        *([("Workaround", wording.NO_WORKAROUND)] * (not found.workarounds)),
    ]
    if cause.reproducer:
        lines.append(("Next step", "`--json` gives the IR just before the pass, as `cause.reproducer`."))
    if issue:
        lines.append(
            (
                "Next step",
                "`--json` gives an issue for it, as `issue`, and `triage reduce --finding` a test.",
            )
        )
    print(printable(f"{kind}, on {cause.build}: {found.failure}.\n{wording.cause_words(found)}\n"))
    for label, words in lines:
        print(printable(f"{label:<12}{words}"))
