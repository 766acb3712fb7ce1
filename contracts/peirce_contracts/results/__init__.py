"""What each job returns. The Python API, the command line, HTTP and MCP share these."""
