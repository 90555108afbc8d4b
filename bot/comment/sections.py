"""The comment, section by section. The limits on their parts add up to less than GitHub allows."""

from collections.abc import Iterator

from bot.comment import wording
from bot.comment.parts import bullets, folded, program, table, values
from bot.markdown import cell, code, fence, issue_link, text
from reproducers.export.git_bisect import BUILD_FOLDER, git_bisect_lines
from reproducers.export.shell import command_line
from reproducers.model import Edge, Outcome, Suspect, Thread, Verdict

LONGEST = 60_000
MOST_ITEMS = 20
LOG_LINES = 12
MARKS = {Outcome.PASS: "✅", Outcome.FAIL: "❌", Outcome.OTHER: "⚠️", Outcome.SKIP: "⏭️"}


def render(thread: Thread, verdict: Verdict) -> str:
    """What was seen, what was assumed and the next step stand in plain view. The evidence is folded."""
    step = wording.next_step(verdict)
    assumed = [text(note) for note in verdict.notes[:MOST_ITEMS] if note not in verdict.explanation]
    shown = [
        "A what-if run, on other builds than the usual ones." * verdict.is_what_if,
        f"**{text(wording.status_words(verdict))}** {text(wording.qualifications(verdict), 800)}".strip(),
        bullets([*_ranges(verdict), *_classification(verdict)]),
        f"**Assumed**\n\n{bullets(assumed)}" if assumed else "",
        f"**Next step:** {step}" if step else "",
    ]
    evidence = [
        _timeline(verdict),
        bullets([*map(text, wording.other_findings(verdict)), *_loose_ends(verdict)]),
        *_errors(verdict),
        *(values(finding.mismatch) for finding in verdict.findings if finding.mismatch),
    ]
    hidden = [
        folded("Builds and logs", evidence),
        folded("Suspect commits", [_suspects(edge) for edge in verdict.edges if edge.suspects]),
        _to_one_commit(thread, verdict),
        _reproducer(verdict),
    ]
    footer = _footer(verdict)
    kept: list[str] = []
    # Whole sections only: a cut one could leave a fence open.
    for section in filter(None, [*shown, *hidden]):
        if sum(len(each) + 2 for each in (*kept, section, footer)) < LONGEST:
            kept.append(section)
    return "\n\n".join([*kept, footer]) + "\n"


def render_request(verdict: Verdict) -> str:
    """Asks the reporter of a new issue for what would settle it."""
    return (
        f"Thank you for the report. Could you add {wording.asked_for(verdict)}? "
        "This bot will then run it on old and new builds, and put the result here.\n\n"
        "<sub>This comment is kept up to date by mlir-triage.</sub>\n"
    )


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
    if verdict.cause and verdict.cause.summary:
        yield f"**Cause** on {code(verdict.cause.build)}: {text(verdict.cause.summary)}"
    for workaround in verdict.workarounds[:1]:
        yield f"**Workaround** {text(wording.workaround_words(workaround))}"
    for duplicate in verdict.duplicates[:5]:
        yield f"**Likely duplicate** of {issue_link(duplicate.key)}: {text(duplicate.evidence)}"


def _loose_ends(verdict: Verdict) -> Iterator[str]:
    for link in verdict.broken_links[:5]:
        yield f"Link {code(link.url)}: {text(link.problem)}"
    if verdict.gaps:
        yield f"Builds that were unavailable: {', '.join(map(code, verdict.gaps[:MOST_ITEMS]))}"


def _suspects(edge: Edge) -> str:
    def line(suspect: Suspect) -> str:
        link = f"[{code(suspect.commit[:10])}](https://github.com/{edge.repo}/commit/{suspect.commit})"
        bump = (
            f" LLVM {code('...'.join(end[:12] for end in suspect.llvm_range))}." if suspect.llvm_range else ""
        )
        return f"{link} {code(suspect.title, 100)}: {text('; '.join(suspect.evidence), 250)}.{bump}"

    change = "the fix" if edge.name == "fixed" else "the regression"
    lines = bullets([line(suspect) for suspect in edge.suspects[:5]])
    return f"**Suspects** for {change}, by evidence and not by test:\n\n{lines}"


def _timeline(verdict: Verdict) -> str:
    rows = [
        (
            text(f.builds),
            f"{MARKS[f.looks_like]} {f.words}",
            cell(f.detail, 120) if f.detail else "",
        )
        for f in wording.fold(verdict)
    ]
    return table(("Builds", "Outcome", "Detail"), rows) if rows else ""


def _errors(verdict: Verdict) -> Iterator[str]:
    seen = wording.most_telling(verdict)
    if verdict.reported_log and verdict.timeline:
        yield f"Reported:\n\n{_log(verdict.reported_log)}"
    if seen and seen.mismatch:
        yield f"Observed on {code(seen.build)}. {values(seen.mismatch)}"
    elif seen and seen.log:
        yield f"Observed on {code(seen.build)}:\n\n{_log(seen.log)}"


def _to_one_commit(thread: Thread, verdict: Verdict) -> str:
    lines = git_bisect_lines(thread, verdict)
    where = f"In a checkout that is configured to build in {code(BUILD_FOLDER)}:"
    return folded("Find the commit", [where, fence("\n".join(lines), "shell")]) if lines else ""


def _reproducer(verdict: Verdict) -> str:
    form = verdict.upgraded
    if form is None:
        return ""
    rewrites = [
        f"{code(each.summary)}{' (lossy)' if each.lossy else ''}" for each in form.rewrites[: 2 * MOST_ITEMS]
    ]
    parts = [
        f"From {text(verdict.origin)}.",
        program(form),
        fence(command_line(form.commands), "shell"),
        f"Rewrites:\n\n{bullets(rewrites)}" if rewrites else "It needed no rewrite.",
    ]
    return folded(f"The reproducer for {text(verdict.latest or '')}", parts)


def _footer(verdict: Verdict) -> str:
    coverage = f"{text(wording.coverage(verdict))} " if verdict.timeline else ""
    upkeep = "Written" if verdict.is_what_if else "This comment is kept up to date"
    return f"<sub>{coverage}{upkeep} by mlir-triage.</sub>"


def _log(log: str) -> str:
    return fence("\n".join(line[:300] for line in log.strip().splitlines()[:LOG_LINES]))
