"""The port through which pictures are drawn."""

from typing import Protocol

from mads_core.google.account import Kind, Ratio
from mads_core.google.limits import IMAGE_KINDS
from mads_core.input import Input


class ImageModel(Protocol):
    async def draw(self, prompt: str, ratio: Ratio, reference: bytes | None) -> bytes:
        """One picture in any common format and near that ratio, or a `ChatError`."""


def why_unavailable(kind: Kind, advertiser: Input, model: ImageModel | None) -> str | None:
    """What this run lacks to build an image campaign of this kind, if anything."""
    if model is None:
        return "no image model in this run (set --image-provider and its API key)"
    if IMAGE_KINDS[kind].needs_logo and advertiser.logo is None:
        return "no logo: set [brand] logo in business.toml"
    return None
