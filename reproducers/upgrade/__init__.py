"""Translates files of IR for one release, with their CHECK and RUN lines, and verifies them on it."""
