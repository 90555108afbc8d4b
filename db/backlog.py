"""A scan's copy of a repository's issues and comments, each an opaque blob."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Engine, select

from db.engine import upsert
from db.schema.automation import backlog_comments as comments
from db.schema.automation import backlog_issues as issues

BATCH = 100


class StoredComment(NamedTuple):
    id: int
    number: int
    comment: bytes


@dataclass(frozen=True)
class Backlog:
    engine: Engine
    repo_id: int

    def put_issues(self, blobs: Mapping[int, bytes]) -> None:
        rows = [{"repo_id": self.repo_id, "number": number, "issue": blob} for number, blob in blobs.items()]
        if rows:
            with self.engine.begin() as connection:
                insert = upsert(connection, issues)
                update = {"issue": insert.excluded.issue}
                connection.execute(
                    insert.on_conflict_do_update(index_elements=["repo_id", "number"], set_=update), rows
                )

    def put_comments(self, new: Sequence[StoredComment]) -> None:
        """Drops those of issues that are not held, such as pull requests."""
        query = select(issues.c.number).where(
            issues.c.repo_id == self.repo_id, issues.c.number.in_({comment.number for comment in new})
        )
        with self.engine.begin() as connection:
            held = set(connection.scalars(query))
            if rows := [{"repo_id": self.repo_id, **c._asdict()} for c in new if c.number in held]:
                insert = upsert(connection, comments)
                update = {name: insert.excluded[name] for name in ("repo_id", "number", "comment")}
                connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=update), rows)

    def drop_comments(self, number: int) -> None:
        with self.engine.begin() as connection:
            connection.execute(
                comments.delete().where(comments.c.repo_id == self.repo_id, comments.c.number == number)
            )

    def __iter__(self) -> Iterator[tuple[bytes, list[bytes]]]:
        """Each issue with its comments. No connection is held between batches."""
        after = 0
        while batch := self._batch(after):
            yield from batch.values()
            after = max(batch)

    def _batch(self, after: int) -> dict[int, tuple[bytes, list[bytes]]]:
        query = select(issues).where(issues.c.repo_id == self.repo_id, issues.c.number > after)
        replies = defaultdict(list)
        with self.engine.connect() as connection:
            rows = connection.execute(query.order_by(issues.c.number).limit(BATCH)).all()
            theirs = select(comments).where(
                comments.c.repo_id == self.repo_id, comments.c.number.in_([row.number for row in rows])
            )
            for row in connection.execute(theirs.order_by(comments.c.number, comments.c.id)):
                replies[row.number].append(row.comment)
        return {row.number: (row.issue, replies[row.number]) for row in rows}
