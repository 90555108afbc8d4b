"""What-if verdicts get a table of their own, and reports learn of problems and of what is asked for."""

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
        sa.PrimaryKeyConstraint("key"),
    )
    op.add_column(
        "standings", sa.Column("has_problem", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("standings", sa.Column("asks", sa.String(), nullable=False, server_default=""))
    # In revision 0001, only a problem kept a fixed issue from being closable.
    op.execute("UPDATE standings SET has_problem = NOT is_closable WHERE status = 'fixed'")
