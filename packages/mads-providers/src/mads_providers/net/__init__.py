"""Requests to addresses that come from input files and web pages. All of them pass one guard."""
