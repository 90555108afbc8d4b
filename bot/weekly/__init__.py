"""The weekly report: built from the database, then written as Markdown, HTML or JSON."""
