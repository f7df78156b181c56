"""Where a provider's requests go, and the secrets that go with them."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from mads_core.errors import InputError
from mads_providers.redaction import redactor
from mads_providers.registry import APIS, Api, key_from_environment

# Stored with a run in place of a base URL that holds credentials. Storing nothing would make a resume
# send the gateway's key to the vendor.
WITHHELD = "withheld"

_HEADER_VALUE = re.compile(r"[ -~]+")


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: str
    base_url: str = field(repr=False)
    key: str | None = field(repr=False)

    @property
    def api(self) -> Api:
        return APIS[self.provider]

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def is_the_vendors(self) -> bool:
        return self.api.hosted and self.host == urlsplit(self.api.base_url or "").netloc

    @property
    def address(self) -> str:
        """The base URL without its login: the SDKs log the URLs that they are given."""
        return urlsplit(self.base_url)._replace(netloc=self.host).geturl().rstrip("/")

    @property
    def login(self) -> tuple[str, str] | None:
        url = urlsplit(self.base_url)
        return (unquote(url.username or ""), unquote(url.password or "")) if "@" in url.netloc else None

    def redact(self, text: str) -> str:
        """The text without this endpoint's secrets, which servers like to quote in their errors."""
        secrets = [self.key or ""]
        if self.login:
            user, password = self.login
            secrets += [password or user, b64encode(f"{user}:{password}".encode()).decode("ascii")]
        return redactor(secrets)(text)


def find_endpoint(
    provider: str, base_url: str | None = None, key: str | None = None, *, keyless: str = "--provider offline"
) -> Endpoint:
    """Fill in what was not given from this provider's own variables, and from no other's.

    `keyless` is the option to suggest to someone who has no key.
    """
    api = APIS[provider]
    source = "--base-url"
    if not base_url and api.base_url_variable:
        source, base_url = api.base_url_variable, os.environ.get(api.base_url_variable)
    base_url = (base_url or "").strip() or api.base_url
    if base_url is None:
        raise InputError(f"--base-url: {provider} needs one, such as http://localhost:8080/v1")
    if base_url == WITHHELD:
        raise InputError("--base-url: this run's base URL held credentials and was not saved; give it again")
    if not _is_web_address(base_url):
        raise InputError(f"{source}: not a web address; write it like http://localhost:8080/v1")
    if "?" in base_url or "#" in base_url:
        raise InputError(
            f"{source}: leave out the part from ? or #; a key belongs in the provider's variable"
        )

    key = (key or "").strip() or key_from_environment(api)
    if key is None and api.hosted:
        raise InputError(f"{api.key_variable} is not set; set it to your key, or use {keyless}")
    if key and not _HEADER_VALUE.fullmatch(key):
        name = api.key_variable or "api_key"
        raise InputError(f"{name}: holds a line break or a character that no key has; copy the key again")
    return Endpoint(provider, base_url, key)


def storable_url(endpoint: Endpoint) -> str:
    """The base URL as a run directory may hold it."""
    url = endpoint.base_url
    return WITHHELD if endpoint.login or endpoint.redact(url) != url else url


def _is_web_address(text: str) -> bool:
    import httpx2

    try:
        # Both parsers will read it, and each refuses something that the other lets pass.
        url, port = httpx2.URL(text), urlsplit(text).port
        return url.scheme in {"http", "https"} and bool(url.host) and port != 0 and " " not in text
    except (ValueError, httpx2.InvalidURL):
        return False
