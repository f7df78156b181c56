"""The pictures of image campaigns."""

from mads_core.images.models import PhotoImageModel, SolidImageModel
from mads_core.images.port import ImageModel

__all__ = ["ImageModel", "PhotoImageModel", "SolidImageModel"]
