"""Clusters hypotheses and theses, and builds theories, dependencies and coverage."""
