"""GitHub: reading threads, and writing the comment."""
