"""Runs stored reproducers on builds that a person names. Nothing here writes a verdict."""
