"""The rules of format 1, frozen. Its logs don't record their decisions, so readers redo them.

These began as copies of the services' rules. The services' may change; these never do.
"""
