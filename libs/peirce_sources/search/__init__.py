"""Literature search: queries, a client for each engine, and retraction look-ups."""
