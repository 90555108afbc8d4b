"""The command line, GitHub, the webhook, jobs, comments and reports."""
