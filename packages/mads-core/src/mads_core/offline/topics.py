"""The groups of a generic campaign: one for each thing that people search for without knowing the business."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mads_core.input.model import CatalogItem, Page
from mads_core.offline.language import words_of
from mads_core.offline.names import LONGEST_SEARCH, leaf
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches
from mads_core.text import slugify
from mads_core.urls import normalize_url

MOST_ITEMS = 6


@dataclass(frozen=True, slots=True)
class Topic:
    """Without a `url`, it lands on its one item's page or on the home page."""

    name: str
    url: str = ""
    items: tuple[CatalogItem, ...] = ()


def find_topics(profile: Profile) -> list[Topic]:
    """Those with a page of their own come first."""
    advertiser, stems = profile.input, profile.language.stems
    if focus := advertiser.focus:
        pages = {normalize_url(url) for url in focus.urls}
        items = tuple(item for item in advertiser.catalog if normalize_url(item.url) in pages)
        return [Topic(focus.name, focus.urls[0], items[:MOST_ITEMS])]
    offered = [offer for offer in profile.offers if not offer.is_trade or "shop" not in profile.traits]
    candidates = [*_of_pages(profile), *_of_categories(profile), *(Topic(each.name) for each in offered)]
    searches, topics = Searches(profile), list[Topic]()
    for candidate in candidates or [Topic(offer.name) for offer in profile.offers]:
        topic = replace(candidate, name=profile.qualified(candidate.name))
        if not _is_searched(profile, topic.name) or not searches.usable([topic.name]):
            continue
        twin = next(
            (i for i, each in enumerate(topics) if _is_twin(stems(each.name), stems(topic.name))), None
        )
        if twin is None:
            topics.append(topic)
        elif not topics[twin].items:
            topics[twin] = replace(topics[twin], items=topic.items)
    return list({slugify(topic.name): topic for topic in topics}.values())


def _is_twin(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two names want the same searches, as `coffee beans` and `roasted coffee beans` do."""
    fewer, more = sorted((set(one), set(other)), key=len)
    return fewer == more or (len(fewer) > 1 and fewer < more)


def _is_searched(profile: Profile, name: str) -> bool:
    words = profile.language.words
    said = {word for word in words_of(name) if word[0].isalpha()} - words.function
    return (
        bool(said - words.vague - words.shelves - words.umbrellas - words.talk - words.praise)
        and bool(slugify(name))
        and len(name.split()) <= LONGEST_SEARCH
        and not profile.names_a_rival(name)
    )


def _of_categories(profile: Profile) -> Iterator[Topic]:
    language = profile.language
    for items in profile.input.categories.values():
        name = language.in_sentence(leaf(items[0].category), profile.prose)
        if not language.words.shelves.issuperset(words_of(name)):
            yield Topic(name, items=tuple(items[:MOST_ITEMS]))


def _of_pages(profile: Profile) -> Iterator[Topic]:
    for page in profile.input.business.pages:
        if name := offer_on(profile, page):
            yield Topic(name, page.url)


def offer_on(profile: Profile, page: Page) -> str:
    """What the page sells; empty for one such as `Our Story`."""
    language, words = profile.language, profile.language.words
    lines, said = language.page_lines(page.name), words_of(page.name)
    if lines or words.perks.intersection(said) or language.stems(page.name) == language.stems(profile.brand):
        return ""
    parts = leaf(page.name).split()
    while parts and parts[0].lower() in words.articles | words.talk | words.sells:
        del parts[0]
    name = language.in_sentence(" ".join(parts), profile.prose)
    if not parts or parts[0].lower() in words.function or language.is_site_talk(name):
        return ""
    categories = " ".join(profile.input.categories)
    is_told = not set(language.stems(name)).isdisjoint(language.stems(f"{profile.prose} {categories}"))
    is_service = lines is None and "service" in profile.traits
    is_line = lines is None and "shop" in profile.traits and name.lower() in words.vague
    return name if is_told or is_service or is_line else ""
