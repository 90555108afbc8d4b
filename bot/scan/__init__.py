"""Triages a whole backlog."""
