"""Runs one reproducer on one build, and judges what happened."""
