"""From `--image-provider` to an image model."""

from typing import TYPE_CHECKING

from mads_core.errors import InputError
from mads_core.images import ImageModel, PhotoImageModel, SolidImageModel
from mads_providers.endpoint import find_endpoint
from mads_providers.images.model import VendorImageModel

if TYPE_CHECKING:
    from mads_providers.selection import ProviderSelection

DEFAULT_MODELS = {"gemini": "gemini-nano-banana-3", "openai": "gpt-image-2.6-flare"}

_FREE_MODELS: dict[str, type[ImageModel]] = {"photos": PhotoImageModel, "solid": SolidImageModel}


def build_image_model(selection: "ProviderSelection") -> ImageModel | None:
    """`auto` draws only with the run's own provider: a key that merely lies around is never spent."""
    provider = selection.image_provider
    if provider == "auto":
        provider = selection.provider if selection.provider in DEFAULT_MODELS else "none"
    if provider in DEFAULT_MODELS:
        # The run's address and key belong to its own provider, and go to no other.
        endpoint = (
            find_endpoint(provider, selection.base_url, selection.api_key)
            if provider == selection.provider
            else find_endpoint(provider, keyless="--image-provider photos or none")
        )
        return VendorImageModel(endpoint, selection.image_model or DEFAULT_MODELS[provider])
    if provider not in (*_FREE_MODELS, "none"):
        raise InputError(
            f"--image-provider: unknown provider {provider!r}; use auto, gemini, openai, photos or none"
        )
    if selection.image_model and selection.image_provider == "auto":
        raise InputError("--image-model: say whose model it is with --image-provider gemini or openai")
    return _FREE_MODELS[provider]() if provider in _FREE_MODELS else None
