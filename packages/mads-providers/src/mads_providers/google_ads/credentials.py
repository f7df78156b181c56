"""From settings to an access token."""

import json
from pathlib import Path
from typing import Any

import google.auth
import requests
from google.auth import exceptions
from google.auth.transport.requests import Request
from google.oauth2 import credentials as user
from google.oauth2 import service_account

from mads_core.errors import GoogleAdsError, InputError
from mads_core.support.urls import is_loopback
from mads_providers.google_ads.settings import (
    KEY_FILE,
    SCOPE,
    TOKEN_URI,
    USER_KEYS,
    Settings,
    safe_address,
    uses_default_credentials,
)
from mads_providers.redaction import LONGEST_QUOTE, redactor

_SECRETS = ("client_secret", "refresh_token", "developer_token")


class Tokens:
    """google-auth blocks, so `current` is for a thread."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._token_uri = safe_address(settings.get("token_uri", TOKEN_URI), "token_uri")
        self._credentials = self._chosen()

    def _chosen(self) -> Any:
        """In the order in which Google's client chooses."""
        settings = self._settings
        if uses_default_credentials(settings):
            try:
                return google.auth.default([SCOPE])[0]  # type: ignore[no-untyped-call,unused-ignore]
            except exceptions.GoogleAuthError:
                raise InputError("there are no application default credentials; run `mads login`") from None
        if all(key in settings for key in USER_KEYS):
            keys = {key: settings[key] for key in USER_KEYS}
            return user.Credentials(None, token_uri=self._token_uri, **keys)  # type: ignore[no-untyped-call]
        path = Path(settings[KEY_FILE]).expanduser()
        try:
            key = json.loads(path.read_bytes())
            self._token_uri = safe_address(key["token_uri"], f"{path}: token_uri")
            return service_account.Credentials.from_service_account_info(  # type: ignore[no-untyped-call]
                key, scopes=[SCOPE], subject=settings.get("impersonated_email")
            )
        except OSError as error:
            # Someone may have put the key itself where its path belongs.
            raise InputError(f"{KEY_FILE}: cannot read that file: {error.strerror}") from None
        except (ValueError, LookupError, TypeError):
            raise InputError(f"{KEY_FILE}: {path} is not a service account's JSON key") from None

    def redact(self, text: str) -> str:
        secrets = (self._settings.get(key, "") for key in _SECRETS)
        return redactor([*secrets, self._credentials.token or ""])(text)

    def current(self) -> str:
        if not self._credentials.valid:
            self._refresh()
        return str(self._credentials.token)

    def _refresh(self) -> None:
        with requests.Session() as session:
            session.trust_env = not is_loopback(self._token_uri)
            if session.trust_env and (proxy := self._settings.get("http_proxy")):
                session.proxies = {"https": proxy}
            try:
                self._credentials.refresh(Request(session))
            except exceptions.GoogleAuthError as error:
                if error.retryable or isinstance(error, exceptions.TransportError):
                    raise GoogleAdsError("cannot reach Google to sign in") from None
                reason = self.redact(str(error.args[0]))[:LONGEST_QUOTE]
                raise InputError(
                    f"Google does not accept these credentials ({reason}). Sign in again with `mads login "
                    "--again`. A sign-in lasts only a week while the OAuth consent screen is in Testing"
                ) from None
