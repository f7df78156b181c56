"""Google's SDK, for the Gemini API."""

from google.genai import Client, types

from mads_providers.connection import http_client
from mads_providers.endpoint import Endpoint

# Aliases such as gemini-flash-latest exist only in this version, which has all that v1 has.
API_VERSION = "v1beta"


def gemini_client(endpoint: Endpoint) -> Client:
    """It does not retry, and no environment variable sends it to Vertex AI."""
    options = types.HttpOptions(
        base_url=endpoint.address.removesuffix(f"/{API_VERSION}").removesuffix("/v1"),
        api_version=API_VERSION,
        httpx_async_client=http_client(endpoint),
    )
    return Client(vertexai=False, api_key=endpoint.key, http_options=options)
