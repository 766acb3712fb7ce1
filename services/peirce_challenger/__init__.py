"""Scores, objects, and judges every piece of evidence."""
