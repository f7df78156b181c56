"""The `[[promotions]]` tables, as they stand on one day."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import filterfalse

from mads_core.google import limits
from mads_core.google.assets import Money, Promotion
from mads_core.google.entity import new_id
from mads_core.google.languages import asset_language
from mads_core.google.limits import Slot
from mads_core.input import values
from mads_core.input.limits import PROMOTIONS
from mads_core.input.market_facts import naming
from mads_core.input.model import Business, Input, Sale
from mads_core.input.section import Section
from mads_core.support.money import format_cents
from mads_core.support.sentences import sentences
from mads_core.support.text import base_language, clean, few, normalize, quoted
from mads_core.support.urls import site_of

_TARGET = Slot("promotion's target", limits.PROMOTION_TARGET, is_asset=True)


def local_date() -> date:
    return datetime.now().astimezone().date()


class Promotions:
    """The `sales` are the business's that have not ended `today`. `notes` say what happens when."""

    def __init__(self, root: Section, business: Business, currency: str, today: date) -> None:
        self._business, self._currency, self._today = business, currency, today
        self.notes: list[str] = []
        self._listed: list[Sale] = []
        self.sales = self._read(root, business)

    def without_stale(self, advertiser: Input) -> Input:
        """Without the highlights and sentences that repeat a promotion which does not run there today."""
        business, markets = advertiser.business, tuple(map(self.without_stale, advertiser.markets))
        running = [sale for each in markets or [advertiser] for sale in each.sales if sale.is_running]

        def is_stale(text: str) -> bool:
            return _repeats(text, self._listed) and not _repeats(text, running)

        if stale := list(filter(is_stale, (*business.highlights, *sentences(business.description)))):
            self.notes.append(
                f"Left out while their promotion does not run: {few(list(map(quoted, stale)))}."
            )
            lines = (
                " ".join(filterfalse(is_stale, sentences(each)))
                for each in business.description.split("\n\n")
            )
            highlights = tuple(filterfalse(is_stale, business.highlights))
            business = replace(business, description="\n\n".join(filter(None, lines)), highlights=highlights)
        return replace(advertiser, business=business, markets=markets)

    def of_market(self, section: Section, seller: Business) -> tuple[Sale, ...]:
        """Its own or else the business's, unless their words or pages are of no use to it."""
        own, base = self._read(section, seller), self._business
        if "promotions" in section or not self.sales:
            return own
        if (base_language(seller.language), site_of(seller.url)) != (
            base_language(base.language),
            site_of(base.url),
        ):
            self.notes.append(
                f"The market at {seller.url} ({seller.language}) has another language or site, so it gets no "
                "promotion. Give it [[markets.promotions]]."
            )
            return ()
        return tuple(
            replace(each, promotion=replace(each.promotion, url=seller.url))
            if each.promotion.url == base.url
            else each
            for each in self.sales
        )

    def _read(self, section: Section, business: Business) -> tuple[Sale, ...]:
        sales = _read_sales(section, business, self._currency, self._today)
        self.notes += _notes(sales, self._today)
        self._listed += sales
        return tuple(each for each in sales if self._today <= (each.promotion.ends or self._today))


def _repeats(text: str, sales: Sequence[Sale]) -> bool:
    return any(_has_code(text, each.promotion.code) or _has_offer(text, each.promotion) for each in sales)


def _has_code(text: str, code: str) -> bool:
    """One that is spelled as a plain word may be just that."""
    return bool(code and (code.isupper() or not code.isalpha()) and naming((code,)).search(text))


def _has_offer(text: str, promotion: Promotion) -> bool:
    """Whether it has the amount, as a percentage or not, and the target or the code."""
    off = promotion.amount_off
    figure = re.escape(
        format_cents(off.cents).removesuffix(".00") if off else f"{promotion.percent_off or 0:g}"
    )
    found = re.finditer(rf"(?<![\d.]){figure}(?:\.00)?(?!\.?\d)(\s?%)?", text.replace(",", "."))
    has_amount = any(bool(each[1]) != bool(off) for each in found)
    names = filter(None, (promotion.target, promotion.code))
    return has_amount and any(normalize(name) in normalize(text) for name in names)


def _read_sales(section: Section, business: Business, currency: str, today: date) -> list[Sale]:
    sales: list[Sale] = []
    for table in section.sections("promotions", PROMOTIONS):
        promotion = _read_promotion(table, business, currency)
        earlier = [each.promotion for each in sales]
        if promotion.target and normalize(promotion.label) in (normalize(each.label) for each in earlier):
            table.refuse("target", "this promotion is listed twice; remove one")
        key = new_id(f"promotion {promotion.target} {promotion.starts or ''}", {each.id for each in earlier})
        sales.append(
            Sale(
                replace(promotion, id=key),
                (promotion.starts or today) <= today <= (promotion.ends or today),
                table.optional("headline", values.ad_text(limits.PLAIN_SLOTS["headlines"], business.names))
                or "",
                table.optional(
                    "description", values.ad_text(limits.PLAIN_SLOTS["descriptions"], business.names)
                )
                or "",
            )
        )
    return sales


def _read_promotion(table: Section, business: Business, currency: str) -> Promotion:
    def money(value: object) -> Money:
        return Money(values.money(currency)(value), currency)

    def page(value: object) -> str:
        if site_of(url := values.url(value)) != site_of(business.url) and business.url:
            raise ValueError(f"is not on {site_of(business.url)}; Google wants a page of the ads' own site")
        return url

    promotion = Promotion(
        target=table.required("target", values.ad_text(_TARGET, business.names)) or "",
        url=table.optional("url", page) or business.url,
        percent_off=table.optional("percent_off", _percent),
        amount_off=table.optional("amount_off", money),
        code=table.optional("code", _code) or "",
        orders_over=table.optional("orders_over", money),
        starts=table.optional("starts", _day),
        ends=table.optional("ends", _day),
        language=asset_language(business.language),
    )
    if ("percent_off" in table) == ("amount_off" in table):
        table.refuse("percent_off", "give either this or amount_off")
    if promotion.code and promotion.orders_over:
        table.refuse("orders_over", "Google takes this or a code, not both; remove one")
    if (off := promotion.amount_off) and promotion.orders_over and off.cents > promotion.orders_over.cents:
        table.refuse("amount_off", "is more than orders_over; are the two swapped?")
    if promotion.starts and promotion.ends and promotion.ends < promotion.starts:
        table.refuse("ends", f"is before starts, {promotion.starts}")
    return promotion


def _percent(value: object) -> float:
    return float(values.percentage(1, "for a fifth off, write 20")(value))


def _code(value: object) -> str:
    code = clean(values.string(value))
    if not re.fullmatch(rf"[^\W_][\w-]{{0,{limits.PROMOTION_CODE - 1}}}", code):
        raise ValueError(f"must be the code alone: up to {limits.PROMOTION_CODE} letters, digits and hyphens")
    return code


def _day(value: object) -> date:
    """Only the year first says which of the other two is the month."""
    if isinstance(value, datetime):
        raise ValueError("has a time; Google takes whole days, as in 2027-03-15")
    try:
        return date.fromisoformat(clean(str(value)))
    except ValueError:
        raise ValueError(f"{quoted(value)} is no date; write year, month and day, as in 2027-03-15") from None


def _notes(sales: Sequence[Sale], today: date) -> Iterator[str]:
    for sale in sales:
        promotion, name = sale.promotion, f'The promotion "{sale.promotion.label}"'
        if promotion.ends and promotion.ends < today:
            yield f"{name} has ended, and is left out."
        elif not sale.is_running:
            yield f"{name} has not begun. Run `mads update` on its first day to put it in the ads."
        elif promotion.ends:
            yield f"{name} is running. Run `mads update` once its last day is over to take it out."
