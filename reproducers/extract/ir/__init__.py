"""The IR in a thread that could be run."""
