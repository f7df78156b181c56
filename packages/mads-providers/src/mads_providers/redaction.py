"""Keeping credentials out of what we show and keep. Servers quote them in errors."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial

# Of a server's or a program's own words, in a message of ours.
LONGEST_QUOTE = 400

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|HEADERS)$", re.IGNORECASE)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
# Shorter values are placeholders such as `x` or `none`; hiding them would shred the text.
_SHORTEST_SECRET = 5
# A variable that is only named like a secret may be a flag, such as `false`.
_SHORTEST_SUSPECT = 8
# A login that a CLI or a gateway keeps for itself is known to us only by its shape.
_KEY_SHAPES = (
    r"(?:(?<=\\n)|\b)(?:sk-|AIza|ya29\.|1//0|eyJ)[\w.*-]{20,}",
    r"(?<=Bearer )[\w.~+/=-]{16,}",
)


def redactor(secrets: Iterable[str]) -> Callable[[str], str]:
    """A function that hides these, and whatever looks like a key, in plain text or JSON."""
    known = {secret for secret in secrets if len(secret) >= _SHORTEST_SECRET}
    spellings = sorted(known | {json.dumps(each)[1:-1] for each in known}, key=len, reverse=True)
    return partial(re.compile("|".join([*map(re.escape, spellings), *_KEY_SHAPES])).sub, "[hidden]")


def secrets_in(environment: Mapping[str, str]) -> set[str]:
    """Flags and numbers are left out, so that JSON stays valid when the rest is hidden."""
    values = {value.strip() for name, value in environment.items() if _SECRET_NAME.search(name)}
    values |= {password for value in environment.values() for password in _PASSWORD_IN_URL.findall(value)}
    return {value for value in values if len(value) >= _SHORTEST_SUSPECT and not value.isdigit()}
