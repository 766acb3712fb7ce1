"""What the runtime benchmark and the chaos test share: synthetic services on real servers."""
