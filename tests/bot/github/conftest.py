from tests.bot.fixtures import github, settings  # noqa: F401
from tests.databases import database_url, engine, postgres_server  # noqa: F401
