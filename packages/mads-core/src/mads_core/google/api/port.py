"""The port through which mads reaches the Google Ads API."""

from typing import Any, NamedTuple, Protocol

Json = dict[str, Any]

# In seconds. No reply is awaited for longer, and Google is taken to have given up by then.
LONGEST_CALL = 300.0
VERSION = "v26"


class Reply(NamedTuple):
    """`body` is empty if it was not a JSON object."""

    status: int
    body: Json


class GoogleAds(Protocol):
    async def request(self, path: str, body: Json | None = None, *, manager: str = "") -> Reply:
        """POST the body, or else GET, at a path such as `v26/customers:listAccessibleCustomers`.

        `manager` is the account to go through, if not the one that the credentials name. No answer at all is
        a `GoogleAdsError`, and credentials that Google does not accept are an `InputError`. It never retries.
        """
