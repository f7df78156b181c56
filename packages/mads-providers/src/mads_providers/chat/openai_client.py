"""OpenAI's SDK, for OpenAI and for the servers that speak its formats."""

from openai import AsyncOpenAI, Omit

from mads_providers.chat.replies import Json, well_formed
from mads_providers.connection import TIMEOUT, http_client
from mads_providers.endpoint import Endpoint
from mads_providers.failures import ServerRefusalError


class _ForeignClient(AsyncOpenAI):
    """Sends none of the headers that the SDK takes from OpenAI's own environment variables."""

    @property
    def default_headers(self) -> dict[str, str | Omit]:
        json = "application/json"
        return {"Accept": json, "Content-Type": json, "User-Agent": self.user_agent}


def openai_client(endpoint: Endpoint) -> AsyncOpenAI:
    client = AsyncOpenAI if endpoint.provider == "openai" else _ForeignClient
    return client(
        # Given no key, the SDK would take OPENAI_API_KEY.
        api_key=endpoint.key or "none",
        base_url=endpoint.address,
        max_retries=0,
        timeout=TIMEOUT,
        http_client=http_client(endpoint),
    )


def read_answer(data: object) -> Json:
    """The answer as plain JSON, which keeps the fields that other servers add to OpenAI's."""
    answer: Json = well_formed(data)
    if error := answer.get("error"):
        raise ServerRefusalError.within_answer(error)
    return answer
