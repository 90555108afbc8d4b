"""A report as GitHub Markdown, which mentions no one and leaves no backlinks."""

from collections.abc import Iterable, Iterator, Sequence

from bot.comment.wording import compare_url
from bot.markdown import cell, code, issue_link, text
from bot.weekly import words
from bot.weekly.model import Count, Entry, Health, Section, WeeklyReport

COMMENT_LIMIT = 60_000  # GitHub refuses 65,536 characters, and a marker is added.
RELATED_SHOWN = 3
ROWS_SHOWN = 20


def to_markdown(report: WeeklyReport) -> str:
    heading = f"## {words.title(report)}"
    if report.is_quiet:
        return "\n".join((heading, *words.quiet_lines(report))) + "\n"
    shown = max(len(section.entries) for section in (*report.actions, report.oldest))
    while len(body := "\n\n".join((heading, *_blocks(report, shown)))) > COMMENT_LIMIT and shown:
        shown -= 1
    return body + "\n"


def _blocks(report: WeeklyReport, shown: int) -> Iterator[str]:
    actions = [section for section in report.actions if section.total]
    summary = " · ".join(f"{section.title}: **{section.total:,}**" for section in actions)
    yield f"{words.period(report)}, {words.plural(report.issues.now, 'issue')}."
    yield summary or "Nothing to act on."
    for section in actions:
        yield _section(section, (_entry(entry, section) for entry in section.entries[:shown]))
    yield "### Against the week before"
    yield _table("Status", report.statuses)
    if report.classes:
        yield _table("Still failing, by class", report.classes)
        yield _table("Still failing, by component", report.components)
    if report.oldest.total:
        yield _section(report.oldest, map(_old_entry, report.oldest.entries[:shown]))
    yield "\n".join(_health(report.health))


def _section(section: Section, entries: Iterable[str]) -> str:
    lines = list(entries)
    new = f", {section.new:,} new" if 0 < section.new < section.total else ""
    if rest := (*(entry.key for entry in section.entries[len(lines) :]), *section.more):
        named = ", ".join(map(issue_link, rest[: len(lines) * 2]))
        lines.append(f"- and {len(rest):,} more: {named}{' …' if len(rest) > len(lines) * 2 else ''}")
    return "\n".join((f"### {section.title} ({section.total:,}{new})", section.advice, "", *lines))


def _entry(entry: Entry, section: Section) -> str:
    tags = ["**new**"] if entry.is_new and section.new < section.total else []
    tags += [] if entry.is_open else ["**closed**"]
    details = "".join(f"\n  - {line}" for line in _details(entry))
    return " ".join(("-", issue_link(entry.key), *tags, text(entry.title, 120))) + details


def _details(entry: Entry) -> Iterator[str]:
    for duplicate in entry.duplicates[:RELATED_SHOWN]:
        yield f"Like {issue_link(duplicate.key)} {text(duplicate.title, 80)}: {text(duplicate.evidence, 200)}"
    if not entry.duplicates:
        yield text(entry.summary) + (f" [Commits]({compare_url(entry.edge)})" if entry.edge else "")
    if entry.edge:
        label = words.suspect_label(entry.edge)
        for suspect in entry.edge.suspects[:RELATED_SHOWN]:
            url = f"https://github.com/{entry.edge.repo}/commit/{suspect.commit}"
            yield f"{label}: [{code(suspect.commit[:10])}]({url}) {text(suspect.title, 100)}"


def _old_entry(entry: Entry) -> str:
    filed = f" (filed {entry.created_at:%b %Y})" if entry.created_at else ""
    return f"- {issue_link(entry.key)} {text(entry.title, 120)}{filed}"


def _table(heading: str, counts: Sequence[Count]) -> str:
    rows = [f"| {cell(count.name, 60)} | {count.now:,} | {count.change} |" for count in counts[:ROWS_SHOWN]]
    if rest := counts[ROWS_SHOWN:]:
        others = Count("", sum(count.now for count in rest), sum(count.before for count in rest))
        rows.append(f"| {len(rest):,} others | {others.now:,} | {others.change} |")
    return "\n".join((f"| {heading} | Issues | Change |", "|---|--:|--:|", *rows))


def _health(health: Health) -> Iterator[str]:
    yield "### The bot's health"
    yield f"- {health.summary}"
    for label, counts in (
        ("Unknown syntax that blocks most issues", health.unknown_syntax),
        (f"Builds that were unavailable ({health.missing_builds_total:,})", health.missing_builds),
    ):
        if counts:
            named = (f"{code(count.name, 80)} ({words.plural(count.now, 'issue')})" for count in counts)
            yield f"- {label}: {', '.join(named)}"
