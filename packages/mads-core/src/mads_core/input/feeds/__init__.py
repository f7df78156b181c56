"""Catalogs that shops already have. Each format's module has `is_header(keys)` and `offers(header, rows, shop)`."""
