"""TOSA. A function named `_forward` has its inverse in one named `_backward`."""
