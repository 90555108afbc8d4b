"""Searches the history of builds, and turns what was seen into a verdict."""
