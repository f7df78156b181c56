"""Keeping credentials out of what we keep of a CLI's output. Servers quote them in errors."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|HEADERS)$", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
# Shorter values are flags and placeholders; hiding them would shred the text.
_SHORTEST_SECRET = 8
# A login that the CLI keeps for itself is known to us only by its shape.
_KEY_SHAPES = (
    r"(?:(?<=\\n)|\b)(?:sk-|AIza|ya29\.|1//0|eyJ)[\w.*-]{20,}",
    r"(?<=Bearer )[\w.~+/=-]{16,}",
)


def redactor(environment: Mapping[str, str]) -> Callable[[str], str]:
    """A function that hides this environment's secrets in plain text or JSON, which stays valid."""
    values = {value.strip() for name, value in environment.items() if _SECRET_NAME.search(name)}
    values |= {password for value in environment.values() for password in _PASSWORD_IN_URL.findall(value)}
    secrets = {value for value in values if len(value) >= _SHORTEST_SECRET and not value.isdigit()}
    spellings = sorted(secrets | {json.dumps(each)[1:-1] for each in secrets}, key=len, reverse=True)
    return partial(re.compile("|".join([*map(re.escape, spellings), *_KEY_SHAPES])).sub, "[hidden]")
