"""Alembic's entry point. `db.engine.migrate` hands it an open connection."""

from alembic import context

from db.schema import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
