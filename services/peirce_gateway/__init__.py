"""The command line, HTTP, MCP and reports: thin layers over the Python API."""
