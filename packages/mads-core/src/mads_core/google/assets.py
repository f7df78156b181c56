"""The assets that stand beside an ad. The rules, the walk and the reports read what each kind declares."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar, Literal

from mads_core.google import limits
from mads_core.google.entity import Editable
from mads_core.google.limits import Slot
from mads_core.support.money import Cents, format_cents

_SITELINK_LINE = Slot("sitelink line", limits.SITELINK_LINE, is_asset=True, is_prose=True, is_optional=True)


@dataclass(frozen=True, slots=True)
class Sitelink(Editable):
    noun = "sitelink"
    TEXTS: ClassVar = {
        "text": Slot("sitelink", limits.SITELINK, is_asset=True),
        "description1": _SITELINK_LINE,
        "description2": _SITELINK_LINE,
    }
    URLS = ("url",)

    text: str
    url: str
    description1: str = ""
    description2: str = ""
    type: Literal["sitelink"] = "sitelink"

    @property
    def label(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Callout(Editable):
    noun = "callout"
    TEXTS: ClassVar = {"text": Slot("callout", limits.CALLOUT, is_asset=True)}

    text: str
    type: Literal["callout"] = "callout"

    @property
    def label(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Snippet(Editable):
    """`header` is Google's wording in an account, and a key such as `service_catalog` in a draft."""

    noun = "snippet"
    TEXTS: ClassVar = {
        "values": Slot(
            "snippet value",
            limits.SNIPPET_VALUE,
            is_asset=True,
            is_item=True,
            count=limits.SNIPPET_VALUES.count,
        )
    }

    header: str
    values: tuple[str, ...]
    type: Literal["snippet"] = "snippet"

    @property
    def label(self) -> str:
        return self.header


@dataclass(frozen=True, slots=True)
class Call(Editable):
    noun = "call asset"

    phone: str
    country: str
    type: Literal["call"] = "call"

    @property
    def label(self) -> str:
        return self.phone


@dataclass(frozen=True, slots=True)
class Money:
    cents: Cents
    currency: str

    def __str__(self) -> str:
        return f"{format_cents(self.cents)} {self.currency}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Derived(Editable):
    """An asset that code derives from the input. No agent writes it, and it is changed in the input."""

    language: str

    @property
    def shown(self) -> tuple[str, ...]:
        """What a searcher sees of it."""
        return (self.label,)

    @property
    def details(self) -> tuple[str, ...]:
        """All that a person needs, besides its label, to make it by hand."""
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Promotion(Derived):
    """Google shows it from the day that it `starts` to the day that it `ends`, in the account's time zone."""

    noun = "promotion"
    URLS = ("url",)

    target: str
    url: str
    percent_off: float | None = None
    amount_off: Money | None = None
    code: str = ""
    orders_over: Money | None = None
    starts: date | None = None
    ends: date | None = None
    type: Literal["promotion"] = "promotion"

    @property
    def label(self) -> str:
        parts = (
            f"{self.amount_off or f'{self.percent_off or 0:g}%'} off {self.target}",
            self.code and f"code {self.code}",
            f"orders over {self.orders_over}" if self.orders_over else "",
            f"from {self.starts}" if self.starts else "",
            f"until {self.ends}" if self.ends else "",
        )
        return ", ".join(filter(None, parts))

    @property
    def details(self) -> tuple[str, ...]:
        return self.url, f"language {self.language}"


@dataclass(frozen=True, slots=True)
class PriceRow:
    header: str
    description: str
    price: Money
    url: str

    def __str__(self) -> str:
        return f"{self.header} / {self.description} / {self.price} / {self.url}"


@dataclass(frozen=True, slots=True)
class Prices(Derived):
    """`about` is Google's word for what the rows are, and `qualifier` the one before each price."""

    noun = "price asset"

    rows: tuple[PriceRow, ...]
    about: str = "product categories"
    qualifier: str = ""
    type: Literal["prices"] = "prices"

    @property
    def label(self) -> str:
        return ", ".join(row.header for row in self.rows)

    @property
    def shown(self) -> tuple[str, ...]:
        rows = self.rows[: limits.PRICE_ROWS.least]
        return tuple(" ".join(filter(None, (row.header, self.qualifier, str(row.price)))) for row in rows)

    @property
    def details(self) -> tuple[str, ...]:
        qualifier = self.qualifier and f', price qualifier "{self.qualifier}"'
        return *map(str, self.rows), f"type {self.about}, language {self.language}{qualifier}"


Asset = Sitelink | Callout | Snippet | Call | Promotion | Prices
