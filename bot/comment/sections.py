"""The comment, section by section. The limits on their parts add up to less than GitHub allows."""

from collections.abc import Iterator, Sequence

from bot.comment import wording
from bot.markdown import cell, code, fence, issue_link, text
from reproducers.model import Edge, Mismatch, Outcome, Suspect, Thread, Verdict
from reproducers.shell import command_line

LONGEST = 60_000
MOST_ITEMS = 20
LOG_LINES = 12
IR_SHOWN = 20_000
MARKS = {Outcome.PASS: "✅", Outcome.FAIL: "❌", Outcome.OTHER: "⚠️", Outcome.SKIP: "⏭️"}


def render(thread: Thread, verdict: Verdict) -> str:
    findings = map(text, wording.other_findings(verdict))
    sections = [
        f"**{text(wording.status_words(verdict))}** {text(wording.qualifications(verdict), 800)}".strip(),
        _bullets([*_ranges(verdict), *_classification(verdict), *findings, *_loose_ends(verdict)]),
        *(_suspects(edge) for edge in verdict.edges if edge.suspects),
        _timeline(verdict),
        *_errors(verdict),
        *(_values(finding.mismatch) for finding in verdict.findings if finding.mismatch),
        _reproducer(verdict),
    ]
    footer = _footer(verdict)
    kept: list[str] = []
    for section in filter(None, sections):  # Whole sections only: a cut one could leave a fence open.
        if sum(map(len, kept)) + len(section) + len(footer) < LONGEST - 2 * len(sections):
            kept.append(section)
    return "\n\n".join([*kept, footer]) + "\n"


def _ranges(verdict: Verdict) -> Iterator[str]:
    for label, (older, newer), edge in wording.ranges(verdict):
        link = f" ([commits]({wording.compare_url(edge)}))" if edge else ""
        yield f"**{label}** between {code(older)} and {code(newer)}{link}"
    decided = [seen for seen in verdict.timeline if seen.outcome in (Outcome.PASS, Outcome.FAIL)]
    if decided and decided[0].outcome is Outcome.FAIL and verdict.introduced is None:
        yield f"No older build that was tried passes: it fails as far back as {code(decided[0].build)}"


def _classification(verdict: Verdict) -> Iterator[str]:
    if signature := verdict.signature:
        where = f"{text(signature.category)}, {text(signature.component)}"
        yield f"**Failure** {code(signature.title)} ({where}). {text(signature.explanation)}"
    for duplicate in verdict.duplicates[:5]:
        yield f"**Likely duplicate** of {issue_link(duplicate.key)}: {text(duplicate.evidence)}"


def _loose_ends(verdict: Verdict) -> Iterator[str]:
    for link in verdict.broken_links[:5]:
        yield f"Link {code(link.url)}: {text(link.problem)}"
    if verdict.gaps:
        yield f"Builds that could not be had: {', '.join(map(code, verdict.gaps[:MOST_ITEMS]))}"


def _suspects(edge: Edge) -> str:
    def line(suspect: Suspect) -> str:
        link = f"[{code(suspect.commit[:10])}](https://github.com/{edge.repo}/commit/{suspect.commit})"
        bump = (
            f" LLVM {code('...'.join(end[:12] for end in suspect.llvm_range))}." if suspect.llvm_range else ""
        )
        return f"{link} {code(suspect.title, 100)}: {text('; '.join(suspect.evidence), 250)}.{bump}"

    change = "the fix" if edge.name == "fixed" else "the regression"
    lines = _bullets([line(suspect) for suspect in edge.suspects[:5]])
    return f"**Suspects** for {change}, by evidence and not by test:\n\n{lines}"


def _timeline(verdict: Verdict) -> str:
    rows = [
        (
            text(f.builds),
            f"{MARKS[f.outcome]} {wording.OUTCOME_WORDS[f.outcome]}",
            cell(f.detail, 120) if f.detail else "",
        )
        for f in wording.fold(verdict.timeline)
    ]
    return _table(("Builds", "Outcome", "Detail"), rows) if rows else ""


def _errors(verdict: Verdict) -> Iterator[str]:
    seen = wording.most_telling(verdict)
    if verdict.reported_log and verdict.timeline:
        yield f"Reported:\n\n{_log(verdict.reported_log)}"
    if seen and seen.mismatch:
        yield f"Observed on {code(seen.build)}. {_values(seen.mismatch)}"
    elif seen and seen.log:
        yield f"Observed on {code(seen.build)}:\n\n{_log(seen.log)}"


def _values(mismatch: Mismatch) -> str:
    table = _table([*map(text, mismatch.columns)], [[cell(value) for value in row] for row in mismatch.rows])
    return f"Result {mismatch.result}, from its first difference:\n\n{table}"


def _reproducer(verdict: Verdict) -> str:
    form = verdict.upgraded
    if form is None:
        return ""
    rewrites = [
        f"{code(each.summary)}{' (lossy)' if each.lossy else ''}" for each in form.rewrites[: 2 * MOST_ITEMS]
    ]
    fits = 0 < len(form.ir) <= IR_SHOWN
    parts = [
        f"<details><summary>The reproducer for {text(verdict.latest or '')}</summary>",
        f"From {text(verdict.origin)}. {' '.join(map(text, verdict.notes[:MOST_ITEMS]))}".strip(),
        fence(form.ir, "mlir", IR_SHOWN)
        if fits
        else "The IR is too large to show: `triage rerun --export` writes it.",
        fence(command_line(form.commands), "shell"),
        f"Rewrites:\n\n{_bullets(rewrites)}" if rewrites else "It needed no rewrite.",
        "</details>",
    ]
    return "\n\n".join(parts)


def _footer(verdict: Verdict) -> str:
    coverage = f"{text(wording.coverage(verdict))} " if verdict.timeline else ""
    return f"<sub>{coverage}This comment is kept up to date by mlir-triage.</sub>"


def _log(log: str) -> str:
    return fence("\n".join(line[:300] for line in log.strip().splitlines()[:LOG_LINES]))


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
