"""Runs one reading on one build, and judges what happened."""
