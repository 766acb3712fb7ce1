"""What the events of a verify run say."""
