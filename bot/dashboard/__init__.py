"""The report and the stored verdicts as read-only web pages."""

from bot.dashboard.site import routes

__all__ = ["routes"]
