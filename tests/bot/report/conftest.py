from tests.databases import database_url, engine, postgres_server

__all__ = ["database_url", "engine", "postgres_server"]
