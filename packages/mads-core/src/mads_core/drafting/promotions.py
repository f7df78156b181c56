"""Promotions: an asset for each, and its texts in the drafted ads while it runs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from mads_core.drafting.drafts import Drafts, Intent
from mads_core.drafting.language import language_of, upper_first
from mads_core.drafting.placeholders import fillings, locale_of, shown_price
from mads_core.drafting.subjects import IsSound, narrow_lines
from mads_core.google import limits
from mads_core.google.account import Account, AdGroup, Campaign, SearchAd
from mads_core.google.assets import Promotion
from mads_core.google.entity import GENERATED
from mads_core.input.model import CatalogItem, Input, Sale
from mads_core.support.text import normalize, tidy
from mads_core.support.urls import normalize_url

# After the texts that name the ad's subject.
_PLACES = {"headlines": limits.SUBJECT_HEADLINES, "descriptions": 1}


class _Reach(IntEnum):
    SUBJECT = auto()
    # Nothing says which of the things on sale it is for.
    BRAND = auto()
    EVERY_AD = auto()


@dataclass(frozen=True, slots=True)
class _Offer:
    """`texts` are by their list. It is for the groups of which it `is_about`, and for the rest by `reach`."""

    texts: dict[str, str]
    reach: _Reach
    is_about: Callable[[AdGroup], bool]


class _Target:
    def __init__(self, promotion: Promotion, advertiser: Input) -> None:
        language = language_of(advertiser.business.language)
        self._roots = language.roots
        self._subject = language.roots(
            " ".join(it for it in promotion.target.split() if it not in language.quantifiers)
        )

    def names(self, text: str) -> bool:
        return bool(self._subject) and self._subject <= self._roots(text)

    def fits(self, item: CatalogItem) -> bool:
        """An item goes by its category, since a `Mug Lid` is no mug."""
        subject, kind, name = self._subject, self._roots(item.category), self._roots(item.name)
        return bool(subject) and (
            subject <= kind or subject == name or bool(kind and kind <= subject <= kind | name)
        )


def with_promotions(
    account: Account, drafts: Drafts, advertiser: Input, is_sound: IsSound
) -> tuple[Account, list[str]]:
    """With a note on each running promotion that no ad mentions."""
    if not (advertiser.sales and account.campaigns):
        return account, []
    sales = [each for each in advertiser.sales if not _is_for_what_is_gone(each.promotion, advertiser)]
    offers = {each: _offer(each, advertiser, is_sound) for each in sales if each.is_running}
    worded = [each for each in offers.values() if each.texts]
    brands = {each.id for each in drafts.plan if each.intent is Intent.BRAND}
    used: list[_Offer] = []

    def offered(group: AdGroup, reach: _Reach) -> AdGroup:
        """An ad takes one promotion, the nearest to its subject."""
        near = (each for each in worded if each.is_about(group))
        if not (offer := next(chain(near, (each for each in worded if each.reach >= reach)), None)):
            return group
        ads = tuple(_with_texts(ad, offer.texts) if ad.origin in GENERATED else ad for ad in group.ads)
        if ads != group.ads and offer not in used:
            used.append(offer)
        return replace(group, ads=ads)

    def promoted(campaign: Campaign) -> Campaign:
        if not campaign.kind.traits.answers_searches:
            return campaign
        # One that a person has typed into Google Ads already would show twice.
        theirs = {normalize(each.label) for each in campaign.assets}
        assets = (each.promotion for each in sales if normalize(each.promotion.label) not in theirs)
        reach = _Reach.BRAND if campaign.id in brands else _Reach.EVERY_AD
        groups = tuple(offered(group, reach) for group in campaign.ad_groups)
        return replace(campaign, assets=(*campaign.assets, *assets), ad_groups=groups)

    account = replace(account, campaigns=tuple(map(promoted, account.campaigns)))
    reasons = {
        True: "no ad that mads wrote is about its target and free of another promotion",
        False: "no text for it passes the rules, so give it a headline or a description that does",
    }
    waiting = [
        f'The promotion "{each.promotion.label}" is left out, since no item on sale has its page or fits its '
        "target. If it is for no item, list its page in business.pages or its target in business.offers."
        for each in advertiser.sales
        if each not in sales
    ]
    return account, waiting + [
        f'Only its asset shows the promotion "{sale.promotion.label}": {reasons[bool(offer.texts)]}.'
        for sale, offer in offers.items()
        if offer not in used
    ]


def _is_for_what_is_gone(promotion: Promotion, advertiser: Input) -> bool:
    """A catalog leaves out what is sold out, but it is remembered or its page lies beside the others'."""
    if ids := _items_at(promotion.url, advertiser):
        return ids.isdisjoint(item.id for item in advertiser.catalog)
    folder = "" if advertiser.own_spelling(promotion.url) else _folder(promotion.url)
    if folder and any(_folder(item.url) == folder for item in advertiser.items.values()):
        return True
    target = _Target(promotion, advertiser)
    if any(map(target.names, advertiser.business.offers)) or any(map(target.fits, advertiser.catalog)):
        return False
    return any(map(target.fits, (*advertiser.gone, *advertiser.sold_out)))


def _items_at(url: str, advertiser: Input) -> set[str]:
    """The ids of those whose own page it is, with or without the parameters that a feed adds."""
    page = advertiser.page_of(url)
    if advertiser.own_spelling(url) in advertiser.business.urls:
        return set()
    pages = {item.id: normalize_url(item.url) or "" for item in advertiser.items.values()}
    return {key for key, own in pages.items() if page in (own, own.partition("?")[0])}


def _folder(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[0]


def _offer(sale: Sale, advertiser: Input, is_sound: IsSound) -> _Offer:
    promotion, language = sale.promotion, language_of(advertiser.business.language)
    choices = {
        "headlines": [sale.headline]
        if sale.headline
        else _headlines(promotion, advertiser.business.language),
        "descriptions": (
            [sale.description] if sale.description else _descriptions(promotion, advertiser.business.language)
        ),
    }
    texts = {
        among: text
        for among, some in choices.items()
        if (text := next((each for each in some if is_sound(each, limits.PLAIN_SLOTS[among], ())), ""))
    }
    if ids := _items_at(promotion.url, advertiser):
        return _Offer(texts, _Reach.SUBJECT, lambda group: bool(group.items) and ids.issuperset(group.items))
    named = narrow_lines([promotion.target], advertiser).get(promotion.target, "")
    sells_one_thing = advertiser.focus or max(len(advertiser.business.offers), len(advertiser.catalog)) < 2
    if not named and (sells_one_thing or language.everything.within(promotion.target)):
        return _Offer(texts, _Reach.EVERY_AD, lambda group: False)
    target = _Target(promotion, advertiser)

    def is_about(group: AdGroup) -> bool:
        items = [advertiser.items[each] for each in group.items if each in advertiser.items]
        return all(map(target.fits, items)) if items else target.names(group.name)

    return _Offer(texts, _Reach.SUBJECT if named else _Reach.BRAND, is_about)


def _values(promotion: Promotion, tag: str) -> dict[str, str]:
    from babel.dates import format_skeleton
    from babel.numbers import format_percent

    locale = locale_of(tag) or "en"
    percent = tidy(format_percent((promotion.percent_off or 0) / 100, locale=locale))
    return {
        "target": promotion.target,
        "off": shown_price(str(promotion.amount_off), tag) or percent,
        "code": promotion.code,
        "least": shown_price(str(promotion.orders_over), tag),
        "ends": tidy(format_skeleton("MMMMd", promotion.ends, locale=locale)) if promotion.ends else "",
    }


def _headlines(promotion: Promotion, tag: str) -> Iterator[str]:
    """One may show alone, so it has the offer's condition. None has room for a least order."""
    language = language_of(tag)
    values = _values(promotion, tag) | {"target": language.title(promotion.target)}
    texts = () if promotion.orders_over else fillings(language.promotion_headline, values)
    return (upper_first(text) for text in texts if promotion.code in text)


def _descriptions(promotion: Promotion, tag: str) -> Iterator[str]:
    """Only the first filling has every condition."""
    language, values = language_of(tag), _values(promotion, tag)
    if offer := upper_first(next(fillings(language.promotion_description, values), "")):
        yield from (f"{offer} {end}" for end in fillings(language.promotion_end, values))
        yield offer


def _with_texts(ad: SearchAd, texts: dict[str, str]) -> SearchAd:
    """In a full ad, the last text that is not pinned makes room."""
    changed: dict[str, Any] = {}
    for among, text in texts.items():
        own = list(getattr(ad, among))
        loose = [each for each in own if not any((pin.among, pin.text) == (among, each) for pin in ad.pins)]
        if loose and normalize(text) not in map(normalize, own):
            if len(own) >= limits.AD_TEXTS[among].count.most:
                own.remove(loose[-1])
            changed[among] = (*own[: _PLACES[among]], text, *own[_PLACES[among] :])
    return replace(ad, **changed)
