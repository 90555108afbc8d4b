"""Sentences that the Markdown and the HTML of a report share."""

from datetime import timedelta

from bot.comment.wording import asked_for, headline, qualifications
from bot.weekly.model import WeeklyReport
from reproducers.model import Edge, Range, Status, Verdict


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title(report: WeeklyReport) -> str:
    return f"Triage report {report.week}{'' if report.is_finished else ' so far'}"


def period(report: WeeklyReport) -> str:
    last = report.end - timedelta(days=1)
    until = f"{last:%-d %b %Y}" if report.is_finished else f"{report.end:%-d %b %Y, %H:%M}"
    return f"{report.start:%-d %b} to {until} UTC"


def summary(verdict: Verdict, builds: Range | None) -> str:
    """What a list's heading does not say already. `builds` is the range that the list is about."""
    if builds:
        change, now = ("Fixed", "passes") if verdict.status is Status.FIXED else ("Introduced", "fails")
        between = f"{change} between {builds[0]} and {builds[1]}; {now} on {verdict.latest}."
        return f"{between} {qualifications(verdict)}".strip()
    if verdict.status is Status.CHANGED and verdict.timeline[-1].detail:
        return f"On {verdict.latest}: {verdict.timeline[-1].detail}"
    return f"{headline(verdict)} Ask for {asked_for(verdict)}." if verdict.asks else headline(verdict)


def suspect_label(edge: Edge) -> str:
    return "Suspected fix" if edge.name == "fixed" else "Suspect"


def quiet_lines(report: WeeklyReport) -> tuple[str, str]:
    """With the title, all that is said of a quiet week."""
    if not report.issues.now:
        return (
            f"Nothing to report ({period(report)}): no issue was stored by then.",
            "`triage scan` reads a repository's backlog.",
        )
    failing = next(count.now for count in report.statuses if count.name == Status.REPRODUCES)
    waiting = "".join(f" {part.title}: {part.total:,}." for part in report.actions if part.total)
    missing = report.health.missing_builds_total
    return (
        f"A quiet week ({period(report)}): no status changed, and there is nothing new to act on.",
        f"Still failing: {failing:,} of {plural(report.issues.now, 'issue')}.{waiting}"
        + (f" {plural(missing, 'build')} unavailable." if missing else ""),
    )
