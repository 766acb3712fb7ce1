"""Rules for reading scientific English. Every function is pure: no model, no run's state."""
