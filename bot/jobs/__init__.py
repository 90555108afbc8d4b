"""Durable jobs: what causes them, the queue, and the workers that carry them out."""
