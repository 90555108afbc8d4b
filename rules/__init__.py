"""Knowledge about text: MLIR syntax, flags and diagnostics. Pure functions over YAML data."""
