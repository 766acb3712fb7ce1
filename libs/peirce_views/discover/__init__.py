"""What the events of a discover run say."""
