"""Everything done to a reproducer: extract, run on builds, search their history, reduce."""
