"""Runs untrusted input under bubblewrap, within limits."""
