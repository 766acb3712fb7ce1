"""Proposes connections and hypotheses, refines them, and composes principles."""
