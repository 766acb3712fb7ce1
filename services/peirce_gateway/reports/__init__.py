"""Results as people read them. Text from users, sources and models always stays text."""
