"""Python scripts, read with `ast` and never run."""
