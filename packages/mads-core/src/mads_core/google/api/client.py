"""Calls to the API: paging, retries, and the way to an account through its manager."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from mads_core.errors import GoogleAdsError, InputError
from mads_core.google.api.port import VERSION, GoogleAds, Json
from mads_core.google.api.refusal import RefusedError, failure_of
from mads_core.google.customer_id import customer_number, dashed

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

WAITS = (1.0, 4.0, 15.0)
_OF_A_CUSTOMER = ("id", "descriptive_name", "currency_code", "manager", "test_account", "status")


async def call(
    api: GoogleAds, path: str, body: Json | None, manager: str = "", *, changes: bool = False
) -> Json:
    """A call that `changes` something is repeated only if Google says that it took no effect."""
    waits = iter(WAITS)
    while True:
        try:
            reply = await api.request(f"{VERSION}/{path}", body, manager=manager)
            if reply.status != 200:
                raise failure_of(reply)
            return reply.body
        except GoogleAdsError as failure:
            may_retry, asked = not changes, 0.0
            if isinstance(failure, RefusedError):
                may_retry, asked = failure.is_transient, max(each.wait for each in failure.faults)
            if not may_retry or (wait := next(waits, None)) is None:
                raise
            logger.info("%s; trying again", failure)
            await asyncio.sleep(asked or wait)


async def together(*calls: Awaitable[Result]) -> list[Result]:
    """Side by side. None is left running when one fails."""
    tasks = list(map(asyncio.ensure_future, calls))
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


@dataclass(frozen=True, slots=True)
class Customer:
    """A Google Ads account. `manager` is the one through which it is reached, where that had to be found."""

    api: GoogleAds = field(repr=False, compare=False)
    number: str
    name: str = ""
    currency: str = ""
    is_manager: bool = False
    manager: str = ""

    def __str__(self) -> str:
        return f"{dashed(self.number)} ({self.name})" if self.name else dashed(self.number)

    async def search(self, resource: str, fields: Iterable[str], *conditions: str) -> list[Json]:
        """Every page of a query. Google wants most of the fields that a query filters by selected too."""
        filtered = (each.partition(" ")[0] for each in conditions if not each.startswith("segments.date"))
        where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
        body = {"query": f"SELECT {', '.join(dict.fromkeys((*fields, *filtered)))} FROM {resource}{where}"}
        rows: list[Json] = []
        while True:
            page = await call(self.api, f"customers/{self.number}/googleAds:search", body, self.manager)
            rows += page.get("results", ())
            if not page.get("nextPageToken"):
                return rows
            body = body | {"pageToken": page["nextPageToken"]}

    async def mutate(self, operations: Sequence[Json], *, validate_only: bool = False) -> list[str]:
        """One transaction. The result is each operation's resource name, unless they are only validated."""
        path = f"customers/{self.number}/googleAds:mutate"
        body = {"mutateOperations": operations, "validateOnly": validate_only}
        reply = await call(self.api, path, body, self.manager, changes=not validate_only)
        results = (next(iter(each.values())) for each in reply.get("mutateOperationResponses", ()))
        names = [each["resourceName"] for each in results]
        if not validate_only and len(names) != len(operations):
            raise GoogleAdsError("Google Ads gave a reply that mads cannot read")
        return names

    def require_currency(self, currency: str) -> None:
        """An amount names no currency, so Google would read ours in its own."""
        if currency != self.currency:
            raise InputError(
                f"the account {self} is billed in {self.currency}, but budget.currency is {currency}"
            )

    async def _described(self, resource: str) -> list["Customer"]:
        """Google lists a test account as closed."""
        rows = await self.search(resource, (f"{resource}.{name}" for name in _OF_A_CUSTOMER))
        return [
            replace(
                self,
                number=str(each["id"]).zfill(10),
                name=each.get("descriptiveName", ""),
                currency=each.get("currencyCode", ""),
                is_manager=each.get("manager", False),
            )
            for row in rows
            for each in row.values()
            if resource == "customer" or each.get("status") == "ENABLED" or each.get("testAccount")
        ]


async def list_customers(api: GoogleAds, skipped: Callable[[str], None] = logger.info) -> list[Customer]:
    """Every open account that the credentials reach, by themselves or through a manager.

    `skipped` is told of each that refuses them.
    """
    found: dict[str, Customer] = {}
    for name in (await call(api, "customers:listAccessibleCustomers", None)).get("resourceNames", ()):
        number = name.rpartition("/")[2]
        try:
            reached = await Customer(api, number, manager=number)._described("customer_client")
        except RefusedError as refusal:
            if refusal.is_temporary:
                raise
            skipped(f"Left out: {dashed(number)}. {refusal}.")
            continue
        found |= {each.number: each for each in reached if each.number == number or each.number not in found}
    return list(found.values())


async def open_customer(api: GoogleAds, text: str) -> Customer:
    """The account with this ID, which must be one that can hold campaigns."""
    number = customer_number(text)
    try:
        found = await Customer(api, number)._described("customer")
    except RefusedError as refusal:
        if "USER_PERMISSION_DENIED" not in refusal.codes:
            raise
        found = [each for each in await list_customers(api) if each.number == number]
    if not found:
        raise InputError(
            f"these credentials cannot reach {dashed(number)}; `mads login` lists those they can"
        )
    if found[0].is_manager:
        raise InputError(
            f"{found[0]} is a manager account; name one of its clients, which `mads login` lists"
        )
    return found[0]
