"""Price assets, from the catalog's prices."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from mads_core.drafting.drafts import Drafts, Intent
from mads_core.drafting.language import language_of
from mads_core.drafting.quotes import as_headlines, notes_of
from mads_core.drafting.subjects import IsSound, brand_forms
from mads_core.google import limits
from mads_core.google.account import Account, Campaign
from mads_core.google.assets import Money, PriceRow, Prices
from mads_core.google.languages import asset_language
from mads_core.google.limits import Slot
from mads_core.google.walk import enabled
from mads_core.input.model import Business, CatalogItem, Input
from mads_core.support.money import to_cents
from mads_core.support.text import base_language, normalize

# Google takes price assets only in some languages and currencies. These are the ones known to be among them.
_LANGUAGES = ("de", "en", "es", "fr", "it", "ja", "nl", "pl", "pt", "sv")
_CURRENCIES = "ARS AUD BRL CAD CHF CLP COP EUR GBP JPY MXN NZD PEN PLN SEK USD"
# Google allows no price and no offer in either line.
_LINE = Slot("price line", limits.PRICE_LINE, is_asset=True, is_item=True)


def with_prices(
    account: Account, drafts: Drafts, advertiser: Input, is_sound: IsSound, dead: Container[str]
) -> Account:
    """A Search campaign lists the first items that it advertises, and the brand's lists the account's."""
    language = advertiser.business.language
    is_possible = base_language(language) in _LANGUAGES and advertiser.budget.currency in _CURRENCIES.split()
    if not (advertiser.price_assets and is_possible):
        return account
    intents = {each.id: each.intent for each in drafts.plan if not each.is_adopted}
    varying = {item.url for item in advertiser.catalog if item.price_varies}

    def priced(campaign: Campaign) -> Campaign:
        if campaign.id not in intents or not campaign.kind.traits.buys_keywords:
            return campaign
        sources = account.campaigns if intents[campaign.id] is Intent.BRAND else (campaign,)
        items = (each for each in _advertised(sources, advertiser) if each.url not in dead)
        rows = tuple(islice(_rows(items, drafts, advertiser, is_sound), limits.PRICE_ROWS.most))
        if len(rows) not in limits.PRICE_ROWS:
            return campaign
        qualifier = "from" if any(row.url in varying for row in rows) else ""
        asset = Prices(rows, qualifier=qualifier, language=asset_language(language), id="price-asset")
        return replace(campaign, assets=(*campaign.assets, asset))

    return replace(account, campaigns=tuple(map(priced, account.campaigns)))


def _advertised(campaigns: Iterable[Campaign], advertiser: Input) -> Iterator[CatalogItem]:
    """Those on sale that an ad leads to. Someone else's trademark stays in its own group."""
    on_sale = {item.id: item for item in advertiser.catalog if item.price and not item.third_party}
    for group in (group for each in campaigns for group in enabled(each.ad_groups)) if on_sale else ():
        pages = {ad.final_url for ad in group.ads}
        yield from (on_sale.pop(key) for key in group.items if key in on_sale and on_sale[key].url in pages)


def _rows(
    items: Iterable[CatalogItem], drafts: Drafts, advertiser: Input, is_sound: IsSound
) -> Iterator[PriceRow]:
    headers = set()
    for item in items:
        amount, _, currency = item.price.partition(" ")
        if currency != advertiser.budget.currency:
            continue
        header = drafts.names[item.id].text if item.id in drafts.names else item.name
        if normalize(header) in headers or not is_sound(header, _LINE, (item.id,)):
            continue
        lines = (each for each in _lines(item, advertiser.business) if normalize(each) != normalize(header))
        if description := next((each for each in lines if is_sound(each, _LINE, (item.id,))), ""):
            headers.add(normalize(header))
            yield PriceRow(header, description, Money(to_cents(float(amount), currency), currency), item.url)


def _lines(item: CatalogItem, business: Business) -> tuple[str, ...]:
    """What may stand under its name, best first."""
    language = language_of(business.language)
    praise = as_headlines(notes_of(item, language), language)
    return (*praise, language.headline(item.category), *brand_forms(business))
