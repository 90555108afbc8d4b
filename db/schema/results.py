"""Issues, their verdicts, the runs behind them, and the reports on them."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, String, Table, Text, false

from db.schema.base import UtcDateTime, metadata

issues = Table(
    "issues",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", String, nullable=False, unique=True),
    Column("repo", String, nullable=False),
    Column("number", Integer),
    Column("title", Text, nullable=False),
    Column("is_open", Boolean, nullable=False),
    Column("is_private", Boolean, nullable=False),
    Column("is_pull_request", Boolean, nullable=False),
    Column("created_at", UtcDateTime),
    Column("checked_at", UtcDateTime, nullable=False),
    Column("verdict_id", Integer),  # The newest verdict.
    Index("ix_issues_repo", "repo", "is_private"),
)

# Apart from `issues`, so that listing issues does not read their text.
threads = Table(
    "threads",
    metadata,
    Column("issue_id", ForeignKey("issues.id"), primary_key=True),
    Column("thread", LargeBinary, nullable=False),
    Column("thread_parts", LargeBinary),
)

# An issue's last verdict of each week, which is all that a report reads of the past.
verdicts = Table(
    "verdicts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("issue_id", ForeignKey("issues.id"), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("status", String, nullable=False),
    Column("signature_id", String, index=True),
    Column("verdict", LargeBinary, nullable=False),
    Column("verdict_parts", LargeBinary),
    # It says what the row before it says, of a newer build.
    Column("is_repeat", Boolean, nullable=False, server_default=false()),
    Index("ix_verdicts_issue_time", "issue_id", "created_at"),
)

# What reports count and filter by, from `since` up to `until`. A period starts only when one of
# these facts changes, so this table stays small.
status_periods = Table(
    "standings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("issue_id", ForeignKey("issues.id", ondelete="CASCADE"), nullable=False),
    Column("since", UtcDateTime, nullable=False),
    Column("until", UtcDateTime),
    Column("is_open", Boolean, nullable=False),
    Column("status", String, nullable=False),
    Column("reason", String, nullable=False),
    Column("is_closable", Boolean, nullable=False),
    Column("is_regression", Boolean, nullable=False),
    Column("came_back", Boolean, nullable=False),
    Column("signature_id", String, nullable=False, index=True),
    Column("signature_title", Text, nullable=False),
    Column("category", String, nullable=False),
    Column("component", String, nullable=False),
    Column("unknown_syntax", Text, nullable=False),
    Column("gaps", Text, nullable=False),  # One build a line.
    Column("duplicates", Text, nullable=False),  # One issue key a line.
    Column("has_problem", Boolean, nullable=False, server_default=false()),
    Column("asks", String, nullable=False, server_default=""),  # One a line.
    Index("ix_standings_issue_time", "issue_id", "since", "until"),
)

# An issue's last verdict on other builds than the usual ones. It is kept apart from the standing one.
what_ifs = Table(
    "what_ifs",
    metadata,
    Column("key", String, primary_key=True),
    Column("thread", LargeBinary, nullable=False),
    Column("verdict", LargeBinary, nullable=False),
    Column("thread_parts", LargeBinary),
    Column("verdict_parts", LargeBinary),
)

# The files that run the reproducer of an issue's standing verdict.
downloads = Table(
    "downloads",
    metadata,
    Column("issue_id", ForeignKey("issues.id", ondelete="CASCADE"), primary_key=True),
    Column("sizes", LargeBinary, nullable=False),  # Of each build's files, in the order of `parts`.
    Column("parts", LargeBinary, nullable=False),
)

# Raw logs and outputs, keyed by a hash of everything that could change them.
runs = Table(
    "runs",
    metadata,
    Column("key", String, primary_key=True),
    Column("build", String, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("run", LargeBinary, nullable=False),
    Column("parts", LargeBinary),
)

# When each issue last needed a run. The issue may have no verdict yet, so it is named by its key.
run_uses = Table(
    "run_uses",
    metadata,
    Column("run_key", ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
    Column("issue", String, primary_key=True),
    Column("used_at", UtcDateTime, nullable=False),
    sqlite_with_rowid=False,
)

# Pieces of IR, logs and modules. A piece is kept while a column whose name ends in `parts` lists it.
contents = Table(
    "contents",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Written before it is posted, and not changed once it has a `url`, unless an issue in it is erased.
reports = Table(
    "reports",
    metadata,
    Column("edition", String, primary_key=True),  # The week; with the day if it was unfinished.
    Column("tracking_issue", String, primary_key=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("report", LargeBinary, nullable=False),
    Column("markdown", Text, nullable=False),
    Column("url", String),
)

report_schedules = Table(
    "report_schedules",
    metadata,
    Column("tracking_issue", String, primary_key=True),
    Column("next_week", UtcDateTime, nullable=False),  # Its start.
)
