"""A verdict as the Markdown of a GitHub comment. Everything from an issue or a tool stays text."""

from bot.comment.sections import render, render_request

__all__ = ["render", "render_request"]
