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
)

# A row is added when an issue's verdict differs from its last one.
verdicts = Table(
    "verdicts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("issue_id", ForeignKey("issues.id"), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("status", String, nullable=False),
    Column("signature_id", String, index=True),
    Column("verdict", LargeBinary, nullable=False),
    Index("ix_verdicts_issue_time", "issue_id", "created_at"),
)

# What reports count and filter by, from `since` up to `until`. Each new build adds a verdict for
# every issue, but a period only where something changed, so this table stays small.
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
)

# Raw logs and outputs, keyed by a hash of everything that could change them.
runs = Table(
    "runs",
    metadata,
    Column("key", String, primary_key=True),
    Column("build", String, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("run", LargeBinary, nullable=False),
)

# Written before it is posted, and never changed once it has a `url`.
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
