"""What lies behind the links of a thread."""
