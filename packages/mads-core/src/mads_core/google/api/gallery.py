"""A run's pictures, and which of Google's image assets each one is. Their bytes cannot be read back."""

import hashlib
from collections.abc import Iterable, Mapping

from mads_core.google.api.reader import Image

_STEM = "mads "


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def logo_file(logo: bytes | None) -> str:
    """A logo has no file in a run, so it goes by its content."""
    return f"logo-{digest_of(logo)}" if logo else ""


class Gallery:
    """`assets` gives a file's resource name: as it was recorded, or by the digest in the asset's name."""

    def __init__(
        self, files: Mapping[str, bytes], images: Mapping[str, Image], recorded: Mapping[str, str]
    ) -> None:
        self.files, self._images = files, images
        self.names = {file: _STEM + digest_of(content) for file, content in files.items()}
        named = {image.name: resource for resource, image in images.items()}
        self.assets = {file: named[name] for file, name in self.names.items() if name in named}
        self.assets |= {file: resource for file, resource in recorded.items() if resource in images}

    def is_among(self, file: str, linked: Iterable[str]) -> bool:
        """A picture that was attached by hand has some other name, and is told by its size in bytes."""
        linked = list(linked)
        if self.assets.get(file) in linked:
            return True
        size = len(self.files.get(file, b""))
        alike = [each for each in linked if self._images[each].size == size and not self._is_ours(each)]
        namesakes = {self.names[each] for each, content in self.files.items() if len(content) == size}
        if len(alike) == len(namesakes) == 1:
            self.assets.setdefault(file, alike[0])
        return bool(alike)

    def _is_ours(self, resource: str) -> bool:
        return self._images[resource].name.startswith(_STEM)
