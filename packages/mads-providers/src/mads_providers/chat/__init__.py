"""Chat models on the vendors' own SDKs. Each adapter is imported only when it is chosen."""
