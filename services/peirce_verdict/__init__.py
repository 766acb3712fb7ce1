"""Counts, ranks, resolves and validates. It calls no model."""
