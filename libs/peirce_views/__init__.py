"""Projections: pure views of a run's state, shared by the services and the API."""
