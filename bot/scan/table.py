"""A scan's results. They wait in temporary files, so that memory does not grow with the backlog."""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import IO, Self

import msgspec

from bot import lists
from bot.comment import wording
from bot.markdown import printable, shorten
from bot.scan.model import Group, Row
from db.history import period_of
from reproducers.model import Reason, Thread, Verdict

COUNTED_ONLY = (Group.CLOSED, Group.NO_BUG_REPORT)
HEADLINE = (Group.CLOSABLE, Group.FAILING, Group.DUPLICATES, Group.NEEDS_REPRODUCER)


class Spool:
    """Rows on disk: all are added, then read."""

    def __enter__(self) -> Self:
        self._file: IO[bytes] = tempfile.TemporaryFile()
        self.counts: Counter[Group] = Counter()
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, row: Row) -> None:
        self._file.write(msgspec.json.encode(row) + b"\n")
        self.counts.update(_groups(row))

    def __iter__(self) -> Iterator[Row]:
        self._file.seek(0)
        return (msgspec.json.decode(line, type=Row) for line in self._file)


def row_of(thread: Thread, verdict: Verdict) -> Row:
    return Row(
        key=thread.key,
        group=_group(thread, verdict),
        detail=_detail(verdict),
        title=thread.title,
        path=thread.path,
        status=verdict.status,
        reason=verdict.reason,
        signature=verdict.signature.id if verdict.signature else None,
        latest=verdict.latest,
        introduced=verdict.introduced,
        fixed=verdict.fixed,
        is_what_if=verdict.is_what_if,
    )


def print_table(rows: Spool) -> None:
    key_width = min(max((len(row.key) for row in rows), default=0), 40)
    for group in Group:
        if rows.counts[group] and group not in COUNTED_ONLY:
            print(f"{group.capitalize()} ({rows.counts[group]:,})")
            for row in (row for row in rows if group in _groups(row)):
                detail = f"like {', '.join(row.duplicates)}" if group is Group.DUPLICATES else row.detail
                title = shorten(" ".join(row.title.split()), 44)
                print(printable(f"  {row.key:{key_width}}  {title:44}  {' '.join(detail.split())}"))
            print()
    for group in Group:
        if rows.counts[group] or group in HEADLINE:
            print(f"{rows.counts[group]:>7,}  {group}")


def print_json(rows: Spool, triaged: int) -> None:
    out = sys.stdout.buffer
    counts = {group: rows.counts[group] for group in Group}
    out.write(b'{"triaged":%d,"counts":%s,"issues":[' % (triaged, msgspec.json.encode(counts)))
    for index, row in enumerate(rows):
        out.write(b"," * bool(index) + msgspec.json.encode(row))
    out.write(b"]}\n")


def _groups(row: Row) -> list[Group]:
    return [row.group, Group.DUPLICATES] if row.duplicates else [row.group]


def _group(thread: Thread, verdict: Verdict) -> Group:
    issue = period_of(thread, verdict)
    if lists.OLDEST.applies(issue) or lists.OTHER_PROBLEM.applies(issue):
        return Group.FAILING
    if verdict.reason is Reason.NO_BUG_REPORT:
        return Group.NO_BUG_REPORT
    if not thread.is_open:
        return Group.CLOSED
    groups = {
        lists.CLOSABLE: Group.CLOSABLE,
        lists.TO_CONFIRM: Group.TO_CONFIRM,
        lists.NEEDS_REPRODUCER: Group.NEEDS_REPRODUCER,
    }
    return next((group for topic, group in groups.items() if topic.applies(issue)), Group.UNDECIDED)


def _detail(verdict: Verdict) -> str:
    if verdict.closable and verdict.fixed:
        return f"Fixed between {verdict.fixed[0]} and {verdict.fixed[1]}."
    return shorten(wording.headline(verdict), 200)
