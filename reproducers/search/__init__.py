"""Finds a witness among the readings of a report, and then the edges of its failure among the builds."""
