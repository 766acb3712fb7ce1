"""Writing the log, reading it back, and proving that it is whole."""
