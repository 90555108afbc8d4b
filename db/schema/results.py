"""Issues, their verdicts, and the runs behind them."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, String, Table, Text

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
    Column("created_at", UtcDateTime),
    Column("checked_at", UtcDateTime, nullable=False),
    Column("verdict_id", Integer),  # The newest verdict.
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

# Raw logs and outputs, keyed by a hash of everything that could change them.
runs = Table(
    "runs",
    metadata,
    Column("key", String, primary_key=True),
    Column("build", String, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("run", LargeBinary, nullable=False),
)
