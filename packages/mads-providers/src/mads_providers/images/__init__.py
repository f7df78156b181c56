"""Image models. A vendor's SDK is imported only when its first picture is drawn."""

from mads_providers.images.choice import build_image_model

__all__ = ["build_image_model"]
