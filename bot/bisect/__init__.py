"""Bisects what no stored verdict is about: a user's command, or a slowdown. Nothing here writes a verdict."""
