"""Bisects between two builds that a person names: a command, a script, or a slowdown."""
