"""The inputs, right answers and wrong answers that a thread shows."""
