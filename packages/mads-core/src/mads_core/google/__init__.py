"""An account as Google sees it, its limits, and the files that Google reads and writes."""
