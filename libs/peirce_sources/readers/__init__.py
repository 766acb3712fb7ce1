"""One module a format. Each has `read(content, name)`, which yields every record it finds."""
