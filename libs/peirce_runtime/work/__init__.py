"""The worker loop, and the calls that it makes for a service."""
