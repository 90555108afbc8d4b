"""What unattended running must remember. The job queue keeps its own tables."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
)

from db.schema.base import UtcDateTime, metadata

# Every name that a repository was seen under, in lower case.
repository_names = Table(
    "repository_names",
    metadata,
    Column("name", String, primary_key=True),
    Column("repo_id", BigInteger, nullable=False),
)

# What an issue's stored verdict was made from, so that unchanged work is not done again.
checks = Table(
    "checks",
    metadata,
    Column("issue_id", ForeignKey("issues.id"), primary_key=True),
    Column("fingerprint", String, nullable=False, default=""),
    Column("device", String, nullable=False, default=""),
    Column("published", String, nullable=False, default=""),  # The fingerprint last offered to GitHub.
    Column("commented", Boolean, nullable=False, default=False),
)

# How far a poll or a scan has read one of GitHub's listings.
cursors = Table(
    "cursors",
    metadata,
    Column("repo_id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", String, primary_key=True),
    Column("position", UtcDateTime, nullable=False),
)

# A scan's copy of the backlog, so that it needs neither memory nor a request for each issue.
backlog_issues = Table(
    "backlog_issues",
    metadata,
    Column("repo_id", BigInteger, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("issue", LargeBinary, nullable=False),
)

backlog_comments = Table(
    "backlog_comments",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("repo_id", BigInteger, nullable=False),
    Column("number", Integer, nullable=False),
    Column("comment", LargeBinary, nullable=False),
    Index("ix_backlog_comments_issue", "repo_id", "number"),
)

# The jobs that each account caused in the last hour.
quotas = Table(
    "charges",
    metadata,
    Column("job", String, primary_key=True),
    Column("account", String, nullable=False, index=True),
    Column("created_at", UtcDateTime, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("id", String, primary_key=True),
    Column("devices", String, nullable=False),  # A JSON list.
    Column("seen_at", UtcDateTime, nullable=False),
)
