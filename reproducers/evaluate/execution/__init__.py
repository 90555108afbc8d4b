"""Executes compiled IREE modules on a device, and compares their results."""
