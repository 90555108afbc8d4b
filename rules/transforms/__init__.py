"""Rewrites that a pattern cannot express. A rule names one as `module.function`."""
