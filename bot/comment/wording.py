"""A verdict in words, the same for the comment, the terminal and the report. All of it plain text."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from reproducers.model import Edge, Observation, Outcome, Reason, Stage, Status, Verdict

TOOLCHAIN_NAMES = {"iree": "IREE", "mlir": "MLIR"}
OUTCOME_WORDS = {
    Outcome.PASS: "passes",
    Outcome.FAIL: "fails as reported",
    Outcome.OTHER: "fails in another way",
    Outcome.SKIP: "skipped",
}
STAGE_WORDS = {None: "could not be run", Stage.PARSE: "parsed", Stage.COMPILE: "compiled", Stage.RUN: "ran"}


@dataclass(frozen=True)
class Fold:
    """Neighbouring builds of the timeline that did the same."""

    first: str
    last: str
    count: int
    outcome: Outcome
    detail: str

    @property
    def builds(self) -> str:
        return self.first if self.count == 1 else f"{self.first} to {self.last} ({self.count} run)"


def status_words(verdict: Verdict) -> str:
    latest = f"{TOOLCHAIN_NAMES.get(verdict.toolchain, verdict.toolchain)} {verdict.latest}"
    if verdict.came_back:
        return f"Came back: it was fixed, and fails again on {latest}."
    if verdict.status is Status.NOT_REPRODUCED and verdict.reason is Reason.HARDWARE:
        return f"No build tried fails here, up to {latest}."
    if verdict.status is Status.NOT_REPRODUCED and verdict.kind is None:
        return f"No failure is reported, and the test passes on {latest}."
    return {
        Status.REPRODUCES: f"Still reproduces on {latest}.",
        Status.FIXED: f"Fixed: the reported failure is gone on {latest}.",
        Status.CHANGED: f"Changed: {latest} fails, but not as reported.",
        Status.NOT_REPRODUCED: f"Not reproduced: no build tried fails as reported, and {latest} passes.",
        Status.INCONCLUSIVE: "Inconclusive.",
        Status.NO_REPRODUCER: "Nothing to run."
        if verdict.reason is Reason.NO_BUG_REPORT
        else "No reproducer.",
    }[verdict.status]


def qualifications(verdict: Verdict) -> str:
    """What must be read together with the status."""
    problems = [finding.text for finding in verdict.findings if finding.is_problem]
    passes = verdict.status in (Status.FIXED, Status.NOT_REPRODUCED)
    but = [f"But {text[0].lower()}{text[1:]}" if passes else text for text in problems[:1]]
    return " ".join(filter(None, [verdict.explanation, *but]))


def other_findings(verdict: Verdict) -> list[str]:
    """Those that `qualifications` does not already give."""
    first_problem = next((finding for finding in verdict.findings if finding.is_problem), None)
    return [finding.text for finding in verdict.findings if finding is not first_problem]


def headline(verdict: Verdict) -> str:
    return f"{status_words(verdict)} {qualifications(verdict)}".strip()


def ranges(verdict: Verdict) -> list[tuple[str, tuple[str, str], Edge | None]]:
    """Labelled ranges, those of the live stretch first, each with its commits where they are known."""
    labelled = [("Introduced", verdict.introduced), ("Fixed", verdict.fixed)]
    if verdict.came_back and verdict.live:
        labelled = [
            ("Came back", verdict.live.introduced),
            ("First introduced", verdict.introduced),
            ("Fixed for a time", verdict.fixed),
        ]
    elif verdict.status is Status.CHANGED:
        labelled[1] = ("Fixed for a time", verdict.fixed)
    edges = {edge.builds: edge for edge in verdict.edges}
    return [(label, builds, edges.get(builds)) for label, builds in labelled if builds]


def compare_url(edge: Edge) -> str:
    return f"https://github.com/{edge.repo}/compare/{edge.commits[0]}...{edge.commits[1]}"


def fold(timeline: Sequence[Observation]) -> list[Fold]:
    def sameness(seen: Observation) -> tuple[Outcome, str]:
        return seen.outcome, seen.detail if seen.outcome in (Outcome.OTHER, Outcome.SKIP) else ""

    groups = [list(group) for _, group in itertools.groupby(timeline, sameness)]
    return [Fold(g[0].build, g[-1].build, len(g), g[-1].outcome, g[-1].detail) for g in groups]


def coverage(verdict: Verdict) -> str:
    reached = STAGE_WORDS[verdict.reached]
    return f"Ran {len(verdict.timeline)} of {len(verdict.builds)} builds. On {verdict.latest} it {reached}."


def most_telling(verdict: Verdict) -> Observation | None:
    """The latest build if it fails at all, else the last one that failed as reported."""
    failing = [seen for seen in verdict.timeline[:-1] if seen.outcome is Outcome.FAIL]
    failing += [seen for seen in verdict.timeline[-1:] if seen.outcome is not Outcome.PASS]
    return failing[-1] if failing else None
