"""A verdict in words, the same for the comment, the terminal and the report. All of it plain text."""

import itertools
from dataclasses import dataclass

from reproducers.model import (
    Ask,
    Cause,
    Edge,
    Explanation,
    Observation,
    Outcome,
    Reason,
    Stage,
    Status,
    Verdict,
    Workaround,
)
from rules.toolchains import TOOLCHAINS

NAMED_IN_A_ROW = 4
NO_WORKAROUND = "None of the workarounds that were tried is seen to work."
OUTCOME_WORDS = {
    Outcome.PASS: "passes",
    Outcome.FAIL: "fails as reported",
    Outcome.OTHER: "fails in another way",
    Outcome.SKIP: "skipped",
}
STAGE_WORDS = {None: "could not be run", Stage.PARSE: "parsed", Stage.COMPILE: "compiled", Stage.RUN: "ran"}


ASK_WORDS = {
    Ask.IR: "the whole IR or model",
    Ask.COMMAND: "the exact commands",
    Ask.TARGET: "the backend that you compile for",
    Ask.INPUTS: "the inputs",
    Ask.EXPECTED_VALUES: "the output that you expect",
    Ask.VERSION: "the version or commit",
}
_STEPS = {
    Reason.HARDWARE: "Run it on that hardware: `triage rerun --export` writes a folder for that.",
    Reason.NO_ASSERTIONS: "Try it on a build with assertions.",
    Reason.SEEN_ON_NEWER_BUILD: "Try it on the main branch.",
    Reason.NO_BUILD_OF_ITS_TIME: "Try it on the build that the report is about.",
    Reason.UNKNOWN_SYNTAX: "Update the reproducer to today's syntax.",
    Reason.OUT_OF_TIME: "Ask again, or raise the setting `limits.triage_seconds`.",
    Reason.LINK_NOT_FETCHED: "Paste or attach the reproducer.",
}


@dataclass(frozen=True)
class Fold:
    """Builds that were tried one after the other in the timeline, and did the same."""

    seen: tuple[Observation, ...]
    spanned: int  # The builds from the first to the last, tried or not.

    @property
    def builds(self) -> str:
        """It claims nothing of the builds that did not run."""
        first, last, count = self.seen[0].build, self.seen[-1].build, len(self.seen)
        if count == self.spanned:
            return first if count == 1 else f"{first} to {last}"
        if count <= NAMED_IN_A_ROW:
            return ", ".join(each.build for each in self.seen)
        return f"{count} of the {self.spanned} from {first} to {last}"

    @property
    def words(self) -> str:
        return outcome_words(self.seen[-1])

    @property
    def looks_like(self) -> Outcome:
        return shown_outcome(self.seen[-1])

    @property
    def detail(self) -> str:
        return self.seen[-1].detail


def outcome_words(seen: Observation) -> str:
    return (
        f"gets past the reported failure, but {seen.problem}" if seen.problem else OUTCOME_WORDS[seen.outcome]
    )


def shown_outcome(seen: Observation) -> Outcome:
    """A pass with a later problem must not look like a clean one."""
    return Outcome.OTHER if seen.problem else seen.outcome


def status_words(verdict: Verdict) -> str:
    title = TOOLCHAINS[verdict.toolchain].title
    latest = f"{title} {verdict.latest}"
    failing = next((seen.build for seen in reversed(verdict.timeline) if seen.outcome is Outcome.FAIL), "")
    if verdict.came_back:
        return f"Came back: it was fixed, and fails again on {latest}."
    if verdict.status is Status.NOT_REPRODUCED and verdict.reason is Reason.HARDWARE:
        return f"No build tried fails here, up to {latest}."
    if verdict.status is Status.NOT_REPRODUCED and verdict.kind is None:
        return f"No failure is reported, and the test passes on {latest}."
    fixed = "Fixed" if verdict.closable or verdict.has_problem else "Appears fixed"
    return {
        Status.REPRODUCES: f"Still reproduces on {latest}.",
        Status.FIXED: f"{fixed}: it fails as reported on {title} {failing}, and not on {verdict.latest}.",
        Status.CHANGED: f"Changed: it fails as reported on {title} {failing}, "
        f"and in another way on {verdict.latest}.",
        Status.NOT_REPRODUCED: f"Not reproduced: it passes on the builds of the report's time "
        f"and on {latest}.",
        Status.INCONCLUSIVE: "Inconclusive.",
        Status.NO_REPRODUCER: "Nothing to run."
        if verdict.reason is Reason.NO_BUG_REPORT
        else "No reproducer.",
    }[verdict.status]


def asked_for(verdict: Verdict) -> str:
    """Such as "the inputs and the exact commands"."""
    *first, last = [ASK_WORDS[ask] for ask in verdict.asks] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def next_step(verdict: Verdict) -> str:
    if verdict.has_problem:
        return "Keep this open, or file the new problem by itself: `triage explain` writes its text."
    if verdict.status is Status.FIXED:
        return "This can be closed." if verdict.closable else "Could the reporter confirm that it is gone?"
    if verdict.status is Status.CHANGED:
        return "Decide whether the new failure is the right answer to this input."
    if verdict.status is Status.NOT_REPRODUCED and verdict.kind:
        return "Could the reporter say what else their set-up has?"
    if verdict.status is Status.REPRODUCES:
        is_regression = verdict.live and verdict.live.introduced
        return (
            "Look through the commits of that range."
            if is_regression
            else "`triage reduce` makes a test of it."
        )
    step = _STEPS.get(verdict.reason or Reason.ASSUMPTION, "")
    return step or (f"Could the reporter add {asked_for(verdict)}?" if verdict.asks else "")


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


def fold(verdict: Verdict) -> list[Fold]:
    def sameness(seen: Observation) -> tuple[Outcome, str, str]:
        return (
            seen.outcome,
            seen.problem,
            seen.detail if seen.outcome in (Outcome.OTHER, Outcome.SKIP) else "",
        )

    places = {build: at for at, build in enumerate(verdict.builds)}
    groups = [tuple(group) for _, group in itertools.groupby(verdict.timeline, sameness)]
    return [Fold(group, places[group[-1].build] - places[group[0].build] + 1) for group in groups]


def coverage(verdict: Verdict) -> str:
    reached = STAGE_WORDS[verdict.reached]
    return f"Ran {len(verdict.timeline)} of {len(verdict.builds)} builds. On {verdict.latest} it {reached}."


def most_telling(verdict: Verdict) -> Observation | None:
    """The latest build if it fails at all, else the last one that failed as reported."""
    failing = [seen for seen in verdict.timeline[:-1] if seen.outcome is Outcome.FAIL]
    failing += [seen for seen in verdict.timeline[-1:] if seen.outcome is not Outcome.PASS]
    return failing[-1] if failing else None


def cause_words(found: Explanation) -> str:
    cut = " The time ran out before everything was tried." * found.is_cut_short
    return (found.cause.summary or "No run shows where.") + cut


def cause_facts(cause: Cause) -> list[tuple[str, str]]:
    """Those that are known, with their labels."""
    op = f"{cause.op}, line {cause.line}" if cause.op and cause.line else cause.op
    facts = {"Op": op, "Dispatch": cause.dispatch, "Pass": cause.pass_name, "Layer": cause.layer}
    return [(label, value) for label, value in facts.items() if value]


def workaround_words(workaround: Workaround) -> str:
    precision = " It changes the precision." * workaround.changes_precision
    return (
        workaround.text
        + precision
        + " It needs hardware that has that target's features." * workaround.needs_other_hardware
    )
