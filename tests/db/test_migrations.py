import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from db import schema
from db.engine import connect, migrate
from reproducers.model import InputError


def test_the_migrations_arrive_at_the_schema(engine):
    with engine.begin() as connection:
        schema.metadata.drop_all(connection)
        connection.execute(text("DELETE FROM alembic_version"))
        migrate(connection)
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION


def test_a_database_from_a_newer_version_is_refused_untouched(engine, database_url):
    with engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer version"):
        connect(database_url)
    with engine.connect() as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "9999"
