"""The deployed store: the log, erasable content, leases and run projections in MongoDB."""
