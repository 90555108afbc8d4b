"""Aims a report's reproducer at builds that its search did not choose: one build, or two side by side."""
