"""Reads, searches and screens sources, analyses questions, and extracts claims and theses."""
