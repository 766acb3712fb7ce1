"""The MCP server: a thin layer over `peirce.Client`, hypothesis first."""
