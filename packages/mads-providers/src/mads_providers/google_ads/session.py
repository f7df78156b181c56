"""The Google Ads API over HTTP. No secret is in what it returns, raises or logs."""

import asyncio
import logging
from contextlib import suppress

import httpx2
from pydantic_core import from_json

from mads_core.errors import GoogleAdsError, InputError
from mads_core.google.api.port import LONGEST_CALL, Json, Reply
from mads_core.google.customer_id import customer_number
from mads_providers.connection import http_client
from mads_providers.google_ads.credentials import Tokens
from mads_providers.google_ads.settings import Settings, has_identity, safe_address, settings_file

logger = logging.getLogger(__name__)

ENDPOINT = "googleads.googleapis.com"
_TIMEOUT = httpx2.Timeout(LONGEST_CALL, connect=15)
_HEADERS = ("developer_token", "login_customer_id", "linked_customer_id")


class Session:
    def __init__(self, settings: Settings) -> None:
        if not has_identity(settings):
            raise InputError(
                f"no Google Ads credentials in {settings_file()} or the GOOGLE_ADS_* variables; "
                "run `mads login`"
            )
        self._url = safe_address(settings.get("endpoint", ENDPOINT), "GOOGLE_ADS_ENDPOINT")
        self._headers = {
            key.replace("_", "-"): _header(key, settings[key]) for key in _HEADERS if key in settings
        }
        self._tokens, self._signing_in = Tokens(settings), asyncio.Lock()
        self._http = http_client(proxy=settings.get("http_proxy"))

    async def close(self) -> None:
        await self._http.aclose()

    async def request(self, path: str, body: Json | None, manager: str) -> Reply:
        async with self._signing_in:
            token = await asyncio.to_thread(self._tokens.current)
        headers = self._headers | {"Authorization": f"Bearer {token}"}
        headers |= {"login-customer-id": manager} if manager else {}
        method = "GET" if body is None else "POST"
        try:
            response = await self._http.request(
                method, f"{self._url}/{path}", json=body, headers=headers, timeout=_TIMEOUT
            )
        except httpx2.HTTPError as error:
            raise GoogleAdsError(f"no answer from {self._url} ({type(error).__name__})") from None
        logger.debug("%s: %d, request %s", path, response.status_code, response.headers.get("request-id"))
        with suppress(ValueError):
            found = from_json(response.content if response.is_success else self._tokens.redact(response.text))
            if isinstance(found, dict):
                return Reply(response.status_code, found)
        if response.is_success:
            raise GoogleAdsError(f"{self._url} does not answer as the Google Ads API does")
        return Reply(response.status_code, {})


def _header(key: str, value: str) -> str:
    """The value is not quoted in the error, since it may be a secret in the wrong place."""
    with suppress(InputError):
        if key.endswith("_id"):
            return customer_number(value)
        if value.isascii() and value.isprintable():
            return value
    raise InputError(f"{key}: {'write ten digits' if key.endswith('_id') else 'copy it again'}")
