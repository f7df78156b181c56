"""google-ads.yaml and the GOOGLE_ADS_* variables, as Google's own clients spell them.

Only the user's own environment decides where a secret goes: nothing here reads a run or the working folder.
"""

import json
import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from mads_core.errors import InputError, StorageError
from mads_core.support.urls import is_loopback

SCOPE = "https://www.googleapis.com/auth/adwords"
TOKEN_URI = "https://oauth2.googleapis.com/token"
USER_KEYS = ("client_id", "client_secret", "refresh_token")
KEY_FILE, DEFAULT_CREDENTIALS = "json_key_file_path", "use_application_default_credentials"

_PREFIX = "GOOGLE_ADS_"
_FILE_VARIABLE = f"{_PREFIX}CONFIGURATION_FILE_PATH"
_IDENTITY = (*USER_KEYS, KEY_FILE, "impersonated_email", DEFAULT_CREDENTIALS)

Settings = Mapping[str, str]


def settings_file() -> Path:
    return Path(os.environ.get(_FILE_VARIABLE) or Path.home() / "google-ads.yaml").expanduser()


def read_settings() -> dict[str, str]:
    """A variable overrides its key. Variables that make up a whole identity replace the file's."""
    given, saved = _variables(), _saved(settings_file())
    replaced = _IDENTITY if has_identity(given) else ()
    return {key: each for key, each in saved.items() if key not in replaced} | given


def has_identity(settings: Settings) -> bool:
    return (
        all(key in settings for key in USER_KEYS)
        or KEY_FILE in settings
        or uses_default_credentials(settings)
    )


def may_have_identity() -> bool:
    """Without reading the file, whose faults must not stop a command that can do without it."""
    return settings_file().exists() or has_identity(_variables())


def uses_default_credentials(settings: Settings) -> bool:
    return settings.get(DEFAULT_CREDENTIALS, "").lower() == "true"


def _variables() -> dict[str, str]:
    own = (name for name in os.environ if name.startswith(_PREFIX))
    return _filled({name.removeprefix(_PREFIX).lower(): os.environ[name] for name in own})


def _filled(values: Mapping[str, object]) -> dict[str, str]:
    """Google's template leaves `INSERT_..._HERE` where a value is to go."""
    texts = ((key, each.strip()) for key, each in values.items() if isinstance(each, str))
    return {key: text for key, text in texts if not re.fullmatch(r"|~|null|INSERT_\w+_HERE", text)}


def _saved(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    import yaml

    try:
        # Every value stays text, so that an ID with a leading 0 is not read as an octal number.
        found = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        # Its own message would quote the line, which may hold a secret.
        line = f" near line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise InputError(f"{path} is not valid YAML{line}; write each line like `client_id: value`") from None
    if not isinstance(found, dict):
        raise InputError(f"{path} holds no settings; write each line like `client_id: value`")
    return _filled(found)


def safe_address(address: str, name: str) -> str:
    """Google's clients take a bare host. A secret travels in the clear only within this machine."""
    url = address if "://" in address else f"https://{address}"
    with suppress(ValueError):
        parts = urlsplit(url)
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(url))
        if is_safe and parts.hostname and parts.port != 0 and not re.search(r"[@?#\s]", url):
            return url.rstrip("/")
    raise InputError(f"{name}: write a host or an https address; plain http is allowed only on this machine")


def save_settings(values: Settings) -> Path:
    """Set these keys and keep the file's other lines. Only its owner can read it, from its first byte."""
    path = settings_file().resolve()
    try:
        lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
        kept = [line for line in lines if line.partition(":")[0].rstrip() not in values]
        added = [f"{key}: {json.dumps(value)}" for key, value in values.items() if value]
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
            file.write("\n".join([*kept, *added, ""]))
        Path(file.name).replace(path)
    except OSError as error:
        raise StorageError.writing(path, error) from error
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8; save it so, or move it away") from None
    return path
