"""Ranks the commits of a range by what ties them to a failure. Pure: it is handed the history."""
