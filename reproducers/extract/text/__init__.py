"""The layout of a post: which lines are prose, IR, commands and output."""
