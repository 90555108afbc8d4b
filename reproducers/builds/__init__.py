"""Where builds come from, and the cache that holds them."""
