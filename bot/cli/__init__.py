"""The `triage` command: one module for each subcommand."""
