"""Coding-agent CLIs as drivers: each gets one mission and its tools over MCP."""
