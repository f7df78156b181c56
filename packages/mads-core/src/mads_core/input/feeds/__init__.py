"""Catalogs that shops already have. The module of each format has `is_header` and `offers`."""
