"""The commands that a thread shows or implies, and the choice among them."""
