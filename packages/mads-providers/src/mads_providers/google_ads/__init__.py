"""The network side of the Google Ads API: credentials, signing in, and HTTP."""
