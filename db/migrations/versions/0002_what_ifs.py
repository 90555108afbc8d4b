"""Adds what-if verdicts, storage by content, downloads, and more facts for reports."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "what_ifs",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("thread", sa.LargeBinary(), nullable=False),
        sa.Column("verdict", sa.LargeBinary(), nullable=False),
        sa.Column("thread_parts", sa.LargeBinary()),
        sa.Column("verdict_parts", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "contents",
        sa.Column("hash", sa.LargeBinary(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "downloads",
        sa.Column("issue_id", sa.Integer(), sa.ForeignKey("issues.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("sizes", sa.LargeBinary(), nullable=False),
        sa.Column("parts", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "run_uses",
        sa.Column("run_key", sa.String(), sa.ForeignKey("runs.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("issue", sa.String(), primary_key=True),
        sa.Column("used_at", sa.DateTime(), nullable=False),
        sqlite_with_rowid=False,
    )
    # A row without parts is whole as it is, so no stored row has to be rewritten.
    op.add_column("runs", sa.Column("parts", sa.LargeBinary()))
    op.add_column("threads", sa.Column("thread_parts", sa.LargeBinary()))
    op.add_column("verdicts", sa.Column("verdict_parts", sa.LargeBinary()))
    op.add_column("verdicts", sa.Column("is_repeat", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column(
        "standings", sa.Column("has_problem", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("standings", sa.Column("asks", sa.String(), nullable=False, server_default=""))
    # In revision 0001, only a problem kept a fixed issue from being closable.
    op.execute("UPDATE standings SET has_problem = NOT is_closable WHERE status = 'fixed'")
