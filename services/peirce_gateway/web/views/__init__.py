"""Results as HTML. The builder escapes every string, so foreign text stays text."""
