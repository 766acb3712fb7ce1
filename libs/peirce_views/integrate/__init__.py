"""What the events of an integrate run say."""
