"""Reads rule files and applies their entries."""
