"""Signing in through the browser, with the user's own OAuth client."""

import json
import webbrowser
from pathlib import Path
from typing import Any

from google_auth_oauthlib.flow import InstalledAppFlow  # type: ignore[import-untyped]

from mads_core.errors import GoogleAdsError, InputError
from mads_providers.google_ads.settings import (
    DEFAULT_CREDENTIALS,
    SCOPE,
    TOKEN_URI,
    Settings,
    read_settings,
    safe_address,
    save_settings,
)

_AUTH_URI = "https://accounts.google.com/o/oauth2/auth"
_CLIENT_KEYS = ("client_id", "client_secret", "auth_uri", "token_uri")
_MINUTES = 10
_HOW = "in the Cloud console create an OAuth client of the type Desktop app, and download its JSON"


def oauth_client(file: Path | None, settings: Settings) -> dict[str, Any]:
    """From the file that the Cloud console gives, or else as it was saved."""
    if file is None:
        if not ("client_id" in settings and "client_secret" in settings):
            raise InputError(f"name your OAuth client's file: {_HOW}")
        saved = {key: settings[key] for key in _CLIENT_KEYS if key in settings}
        return {"auth_uri": _AUTH_URI, "token_uri": TOKEN_URI} | saved
    try:
        client = json.loads(file.read_bytes())["installed"]
        return {key: str(client[key]) for key in _CLIENT_KEYS}
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError):
        raise InputError(
            f"{file} is not a Desktop OAuth client's file: {_HOW}. A service account's key needs no sign-in: "
            "set json_key_file_path"
        ) from None


def sign_in(client: dict[str, Any], *, opens_browser: bool = True) -> Path:
    """Print the address, wait for the person, and save what Google gives. The result is the file."""
    for key in ("auth_uri", "token_uri"):
        safe_address(client[key], key)
    flow = InstalledAppFlow.from_client_config({"installed": client}, [SCOPE])
    try:
        credentials = flow.run_local_server(
            host="127.0.0.1",
            port=0,
            open_browser=opens_browser and _has_browser(),
            authorization_prompt_message="Sign in at this address, in a browser on this machine:\n{url}",
            success_message="You can close this page, and go back to mads.",
            timeout_seconds=_MINUTES * 60,
            access_type="offline",
            prompt="consent",
        )
    except Exception as error:
        # The libraries raise many kinds, and their messages may quote a secret.
        raise GoogleAdsError(
            f"the sign-in did not finish ({getattr(error, 'error', type(error).__name__)})"
        ) from None
    if not credentials.refresh_token:
        raise GoogleAdsError("Google gave no lasting sign-in; try again, and allow access to Google Ads")
    return save_settings(
        {
            "client_id": client["client_id"],
            "client_secret": client["client_secret"],
            "refresh_token": credentials.refresh_token,
            "token_uri": "" if client["token_uri"] == TOKEN_URI else client["token_uri"],
            DEFAULT_CREDENTIALS: "",
            # Google's own client will not read the file without it.
            "use_proto_plus": read_settings().get("use_proto_plus", "true"),
        }
    )


def _has_browser() -> bool:
    try:
        return bool(webbrowser.get())
    except webbrowser.Error:
        return False
