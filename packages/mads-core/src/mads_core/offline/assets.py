"""Sitelinks, callouts and structured snippets."""

from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from mads_core.google import limits
from mads_core.input.model import CatalogItem, Page
from mads_core.offline.brief import Arguments
from mads_core.offline.facts import Facts, distinct
from mads_core.offline.language import upper_first
from mads_core.offline.names import leaf, spellings
from mads_core.offline.profile import Profile
from mads_core.offline.topics import find_topics, offer_on
from mads_core.text import length, normalize
from mads_core.urls import normalize_url

MOST_SITELINKS = 6


def write_assets(profile: Profile, ad_texts: Sequence[str], headers: Collection[str]) -> Arguments:
    sitelinks = _sitelinks(profile)
    taken = [*ad_texts, *(text for link in sitelinks for text in link.values())]
    return {
        "sitelinks": sitelinks,
        "callouts": _callouts(profile, taken),
        "snippets": _snippets(profile, headers),
    }


def _sitelinks(profile: Profile) -> list[Arguments]:
    advertiser, business = profile.input, profile.input.business
    turns = zip_longest(*advertiser.categories.values())
    items = sorted((item for turn in turns for item in turn if item), key=lambda item: item.third_party)
    focus = [Page(advertiser.focus.name, url) for url in advertiser.focus.urls] if advertiser.focus else []
    home = Page(next(iter(profile.headlines("home", {}, limits.SITELINK)), ""), business.url)
    links: dict[str | None, Arguments] = {}
    for target in (*business.pages, *items, *focus, home):
        is_filler = target is home or (isinstance(target, CatalogItem) and target.third_party)
        if len(links) >= (limits.ADVISED_SITELINKS if is_filler else MOST_SITELINKS):
            continue
        if normalize_url(target.url) not in links and (
            link := _sitelink(profile, target, list(links.values()))
        ):
            links[normalize_url(target.url)] = link
    found = list(links.values())
    if len(found) < limits.SITELINKS.count.least:
        # No name fits, so the links say only where they lead.
        spare = [url for key, url in advertiser.allowed_urls.items() if key not in links]
        texts = distinct(
            profile.headlines("spare_links", {}, limits.SITELINK), [link["text"] for link in found]
        )
        found += [{"text": text, "url": url} for text, url in zip(texts, spare, strict=False)]
    return found if len(found) >= limits.SITELINKS.count.least else []


def _sitelink(profile: Profile, target: Page | CatalogItem, others: Sequence[Arguments]) -> Arguments | None:
    language = profile.language
    item = target if isinstance(target, CatalogItem) else None
    ids = [item.id] if item else []
    names = [
        form for name in (target.name, *(item.aliases if item else ())) for form in spellings(name, language)
    ]
    fitting = (
        upper_first(name) for name in names if length(name) <= limits.SITELINK and profile.may_say(name, ids)
    )
    text = next(iter(distinct(fitting, [link["text"] for link in others])), "")
    if not text:
        return None
    if isinstance(target, CatalogItem):
        facts = [line.removesuffix(".") for line in Facts(profile, item).sentences(limits.SITELINK_LINE + 1)]
        stock = profile.phrases("item_lines")
    else:
        own = profile.phrases("offer_lines" if offer_on(profile, target) else "page_lines")
        facts, stock = [], list(language.page_lines(target.name) or own)
    values = {"name": language.in_sentence(text, profile.prose)}
    lines = distinct([*facts, *profile.texts(stock, values, limits.SITELINK_LINE)], [text])
    described = {"description1": lines[0], "description2": lines[1]} if len(lines) > 1 else {}
    return {"text": text, "url": target.url, **described}


def _callouts(profile: Profile, taken: Sequence[str]) -> list[str]:
    facts = Facts(profile)
    told = distinct(facts.strongest(facts.lines(limits.CALLOUT)), taken)
    stock = distinct(profile.headlines("callouts", {}, limits.CALLOUT), [*taken, *told])
    return [*told, *stock][: min(max(len(told), limits.ADVISED_CALLOUTS), limits.CALLOUTS.count.most)]


def _snippets(profile: Profile, headers: Collection[str]) -> list[Arguments]:
    snippets: dict[str, list[str]] = {}
    for header, names in _snippet_lists(profile):
        values = [profile.language.headline(name) for name in names]
        values = distinct(
            text for text in values if length(text) <= limits.SNIPPET_VALUE and profile.may_say(text)
        )
        if header in headers and len(values) >= limits.SNIPPET_VALUES.count.least:
            snippets.setdefault(header, values[: limits.SNIPPET_VALUES.count.most])
    return [{"header": header, "values": values} for header, values in snippets.items()][
        : limits.SNIPPETS.most
    ]


def _snippet_lists(profile: Profile) -> Iterator[tuple[str, list[str]]]:
    """Under each header, the best list first."""
    advertiser, language = profile.input, profile.language
    header = "service_catalog" if "service" in profile.traits else "types"
    trades = {normalize(offer.name) for offer in profile.offers if offer.is_trade}
    categories = [leaf(items[0].category) for items in advertiser.categories.values()]
    names = [
        form
        for item in advertiser.catalog
        if not item.third_party
        for form in spellings(item.name, language)[:1]
    ]
    topics = [topic.name for topic in find_topics(profile) if normalize(topic.name) not in trades]
    yield header, [name for name in categories if name.lower() not in language.words.shelves]
    yield header, topics
    yield header, names
