from tests.bot.fixtures import github, settings  # noqa: F401
