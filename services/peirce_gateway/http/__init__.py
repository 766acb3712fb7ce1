"""The HTTP API: a thin layer over `peirce.Client`."""
