"""Where the log and its content are kept: SQLite or MongoDB."""
