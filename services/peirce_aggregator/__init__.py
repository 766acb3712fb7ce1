"""Carries news of sources to runs, and completes them. It calls no model."""
