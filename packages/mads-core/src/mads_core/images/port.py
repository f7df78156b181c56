"""The port through which pictures are drawn."""

from typing import Literal, Protocol, cast

from mads_core.google.kinds import IMAGE_KINDS, Kind, Ratio
from mads_core.input import Input

ReferenceUse = Literal["optional", "required", "ignored"]


class ImageModel(Protocol):
    """A model may also have a `reference_use`. Without one, its references are optional."""

    async def draw(self, prompt: str, ratio: Ratio, reference: bytes | None) -> bytes:
        """One picture in any common format and near that ratio, or a `ChatError`. A reference is a JPEG."""


def reference_use(model: ImageModel | None) -> ReferenceUse:
    return cast("ReferenceUse", getattr(model, "reference_use", "optional"))


def why_unavailable(kind: Kind, advertiser: Input, model: ImageModel | None) -> str | None:
    """What this run lacks to build an image campaign of this kind, if anything."""
    if advertiser.pinned:
        return "only Search ads can hold the pinned lines"
    if model is None:
        return "no image model in this run (set --image-provider and its API key)"
    if IMAGE_KINDS[kind].needs_logo and advertiser.logo is None:
        return "no logo: set [brand] logo in business.toml"
    if reference_use(model) == "required" and not any(item.image for item in advertiser.catalog):
        return "no photo in the catalog: fill its image column, or set another --image-provider"
    return None
