"""Builds a week's report from how the issues stood at its start and at its end."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, Engine

from bot.lists import ACTIONS, DUPLICATES, OLDEST, Topic
from bot.weekly import words
from bot.weekly.matrix import matrices
from bot.weekly.model import Count, Entry, Health, Section, WeekCounts, WeeklyReport
from bot.weekly.week import Week
from db import browse, history
from db.history import Case, StatusPeriod
from db.scope import Scope
from reproducers.model import Reason, Status

NEWS_SHOWN = 10  # These limits keep the report a minute's read, and within one GitHub comment.
BACKLOG_SHOWN = 5
TREND_WEEKS = 12

Standings = Mapping[int, StatusPeriod]


@dataclass(frozen=True)
class _Selection:
    topic: Topic
    members: Sequence[StatusPeriod]
    new: Collection[int] = ()

    @property
    def shown(self) -> Sequence[StatusPeriod]:
        return self.members[: max(BACKLOG_SHOWN, min(len(self.new), NEWS_SHOWN))]


def build(engine: Engine, week: Week, scope: Scope, now: datetime) -> WeeklyReport:
    with engine.connect() as connection:
        before, after = history.periods_across(connection, scope, week.start, week.end)
        keys = {issue.key for issue in after.values()}
        # A pull request's tests are meant to fail before it and pass after it: that calls for nothing.
        bugs = [issue for issue in after.values() if not issue.is_pull_request]
        actions = [_select(topic, bugs, before, keys) for topic in ACTIONS]
        oldest = _Selection(
            OLDEST, [issue for issue in reversed(bugs) if issue.is_open and OLDEST.applies(issue)]
        )
        shown = dict.fromkeys(issue.issue_id for chosen in (*actions, oldest) for issue in chosen.shown)
        cases = history.cases_at(connection, list(shown), week.end)
        earlier = _trend(connection, week, scope)
        repos = browse.repos(connection, scope)

    statuses = [Counter(issue.status for issue in issues.values()) for issues in (after, before)]
    failing = [_with_status(issues, Status.REPRODUCES) for issues in (after, before)]
    return WeeklyReport(
        week=str(week),
        start=week.start,
        end=min(week.end, now),
        is_finished=week.end <= now,
        is_quiet=not any(chosen.new for chosen in actions) and not _any_status_changed(before, after),
        repos=tuple(repos),
        issues=Count("issues", len(after), len(before)),
        statuses=tuple(Count(status, *(counts[status] for counts in statuses)) for status in Status),
        actions=tuple(_section(chosen, cases, keys) for chosen in actions),
        classes=_tally(failing, lambda issue: [issue.category or "unclassified"]),
        components=_tally(failing, lambda issue: [issue.component or "unknown"]),
        oldest=_section(oldest, cases, keys),
        health=_health(before, after, statuses),
        trend=(*earlier, _week_counts(week.plus(-1), statuses[1]), _week_counts(week, statuses[0])),
        matrices=matrices(cases[issue_id] for issue_id in shown),
    )


def _select(
    topic: Topic, bugs: Iterable[StatusPeriod], before: Standings, keys: Collection[str]
) -> _Selection:
    """What is new comes first."""
    new: list[StatusPeriod] = []
    known: list[StatusPeriod] = []
    for issue in filter(topic.applies, bugs):
        earlier = before.get(issue.issue_id)
        was_listed = earlier is not None and topic.applies(earlier)
        if topic.is_news:
            was_dealt_with = earlier is not None and earlier.is_open and not issue.is_open
            if not was_listed and not was_dealt_with:
                new.append(issue)
        elif issue.is_open:
            (known if was_listed else new).append(issue)
    if topic is DUPLICATES:
        named: set[str] = set()
        new, known = (_one_per_group(issues, keys, named) for issues in (new, known))
    return _Selection(topic, new + known, {issue.issue_id for issue in new})


def _one_per_group(
    issues: Iterable[StatusPeriod], keys: Collection[str], named: set[str]
) -> list[StatusPeriod]:
    """Duplicates name each other. Those that the reader may not see do not count."""
    kept = []
    for issue in issues:
        others = [key for key in issue.duplicates.split("\n") if key in keys]
        if others and not named.issuperset((issue.key, *others)):
            named.update((issue.key, *others))
            kept.append(issue)
    return kept


def _any_status_changed(before: Standings, after: Standings) -> bool:
    return any(
        issue.status != before[issue_id].status
        if issue_id in before
        else issue.reason != Reason.NO_BUG_REPORT
        for issue_id, issue in after.items()
    )


def _section(chosen: _Selection, cases: Mapping[int, Case], keys: Collection[str]) -> Section:
    topic, shown = chosen.topic, chosen.shown
    entries = (_entry(chosen, issue, cases[issue.issue_id], keys) for issue in shown)
    more = tuple(issue.key for issue in chosen.members[len(shown) :])
    return Section(
        topic.id, topic.title, topic.advice, len(chosen.members), len(chosen.new), tuple(entries), more
    )


def _entry(chosen: _Selection, issue: StatusPeriod, case: Case, keys: Collection[str]) -> Entry:
    verdict = case.verdict
    ranges = {"introduced": verdict.live.introduced if verdict.live else None, "fixed": verdict.fixed}
    builds = ranges.get(chosen.topic.edge)
    duplicates = verdict.duplicates if chosen.topic is DUPLICATES else ()
    return Entry(
        key=case.key,
        title=case.title,
        created_at=case.created_at,
        is_open=issue.is_open,
        is_new=issue.issue_id in chosen.new,
        summary=words.summary(verdict, builds),
        signature=verdict.signature.title if verdict.signature else "",
        range=builds,
        edge=next((edge for edge in verdict.edges if edge.builds == builds), None),
        duplicates=tuple(duplicate for duplicate in duplicates if duplicate.key in keys),
    )


def _with_status(issues: Standings, status: Status) -> list[StatusPeriod]:
    return [issue for issue in issues.values() if issue.status == status]


def _tally(
    after_and_before: Sequence[Iterable[StatusPeriod]], names: Callable[[StatusPeriod], Iterable[str]]
) -> tuple[Count, ...]:
    """Commonest first."""
    now, earlier = (Counter(name for issue in issues for name in names(issue)) for issues in after_and_before)
    counts = (Count(name, now[name], earlier[name]) for name in now.keys() | earlier.keys() if name)
    return tuple(sorted(counts, key=lambda count: (-count.now, count.name)))


def _health(before: Standings, after: Standings, statuses: Sequence[Counter[str]]) -> Health:
    blocked = [_with_status(issues, Status.INCONCLUSIVE) for issues in (after, before)]
    gapped = [[issue for issue in issues.values() if issue.gaps] for issues in (after, before)]
    syntax = [count for count in _tally(blocked, lambda issue: [issue.unknown_syntax]) if count.now]
    builds = [count for count in _tally(gapped, lambda issue: issue.gaps.split("\n")) if count.now]
    return Health(
        with_ir=Count("with IR", *(counts.total() - counts[Status.NO_REPRODUCER] for counts in statuses)),
        inconclusive=Count(Status.INCONCLUSIVE, *map(len, blocked)),
        unknown_syntax=tuple(syntax[:BACKLOG_SHOWN]),
        missing_builds=tuple(builds[:BACKLOG_SHOWN]),
        missing_builds_total=len(builds),
    )


def _trend(connection: Connection, week: Week, scope: Scope) -> list[WeekCounts]:
    """Up to the week before last: the other two are known already."""
    weeks = [week.plus(-back) for back in range(TREND_WEEKS - 1, 1, -1)]
    counts = history.status_counts(connection, scope, [earlier.end for earlier in weeks])
    return list(map(_week_counts, weeks, counts, strict=True))


def _week_counts(week: Week, counts: Counter[str]) -> WeekCounts:
    return WeekCounts(str(week), {status: counts[status] for status in Status})
