"""Alembic migrations. A new database skips them and is created from `db.schema`."""
