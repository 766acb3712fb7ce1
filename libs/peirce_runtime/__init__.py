"""The log, the bus and the one worker loop that runs every service."""
