"""What the events of a synthesize run say."""
