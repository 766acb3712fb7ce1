"""Integration: clusters, theories, dependencies and coverage for a set of hypotheses."""
